#pragma once

#include "runs/run.h"
#include "training/training.h"
#include "workspace/data_survey.h"

namespace crosscap {

/// train(), for resolved settings that retrieve.
TrainingResult makeRetrievalRun(DataSurvey& survey, const std::string& name, const Settings& asked);

/// Makes the store of such a run again if it is missing or damaged. The caller holds its lock.
TrainingResult completeRetrievalRun(DataSurvey& survey, const Run& run);

} // namespace crosscap
