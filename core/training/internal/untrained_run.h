#pragma once

#include "training/internal/checkpoint.h"
#include "training/training.h"

namespace crosscap {

/// Of a captioner that has learnt no words, for resolved `settings`.
ModelCard untrainedCard(const Workspace& workspace, const Settings& settings, const Job& job);

/// train(), for resolved settings whose method takes a captioner as it is: that of `earlier`, or a published
/// one.
TrainingResult makeUntrainedRun(DataSurvey& survey, const std::string& name, Settings asked,
                                const std::optional<StoredWeights>& earlier);

/// Writes the checkpoint of such a run again. The caller holds its lock.
TrainingResult completeUntrainedRun(const Workspace& workspace, const Run& run,
                                    const std::optional<StoredWeights>& earlier, const Job& job);

} // namespace crosscap
