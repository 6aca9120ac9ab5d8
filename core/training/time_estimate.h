#pragma once

#include "runs/run.h"
#include "support/settings.h"

namespace crosscap {

struct TimeEstimate {
    std::int64_t steps = 0;
    std::optional<double> seconds; ///< of the steps, without features; nothing if there is nothing to go by
    std::string basis; ///< the run whose pace it takes; empty for that of the benchmark's processor
};

/// For settings that have a value for all that applies, and that many training captions. It takes the pace of
/// the run here that is most like it and has the same model and device.
TimeEstimate estimateTraining(const Workspace& workspace, const Settings& settings, std::size_t captions);

} // namespace crosscap
