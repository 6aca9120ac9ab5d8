#pragma once

#include "training/internal/checkpoint.h"
#include "training/training.h"

namespace crosscap {

/// train(), for resolved settings whose method takes a captioner as it is: that of `earlier`, or a published
/// one.
TrainingResult makeUntrainedRun(DataSurvey& survey, const std::string& name, Settings asked,
                                const std::optional<StoredWeights>& earlier);

/// Writes the checkpoint of such a run again. The caller holds its lock.
TrainingResult completeUntrainedRun(const Workspace& workspace, const Run& run,
                                    const std::optional<StoredWeights>& earlier, const Job& job);

} // namespace crosscap
