#pragma once

#include "sweeps/sweep.h"

// The median rule (Golovin et al. 2017), on the sources' validation images. Trials learn of each other from
// their run folders, so it works across the jobs of a cluster.
namespace crosscap {

/// By step, the validation score of the checkpoint that would stand for the run, where higher is better:
/// CIDEr-D, or the negative loss if that is what selects the run's checkpoint.
using ValidationCurve = std::map<std::int64_t, double>;

ValidationCurve validationCurveOf(const Run& run);

/// Whether its last score is below the median of `others` at that step. Never before a third of `totalSteps`,
/// at the end, or with fewer than three others.
bool isBehind(const ValidationCurve& own, const std::vector<ValidationCurve>& others,
              std::int64_t totalSteps);

bool wasStoppedEarly(const Sweep& sweep, const std::string& run);

/// Gives the training of one run a job that also stops when it falls behind, if the sweep is a tuning that
/// asks so.
class TrialWatch {
public:
    TrialWatch(const Workspace& workspace, const Sweep& sweep, const SweepRun& run, const Job& job);

    const Job& job() const { return watched_; }

private:
    void judge(std::int64_t step, std::int64_t totalSteps);

    const Workspace& workspace_;
    const Sweep& sweep_;
    std::string run_;
    std::stop_source stop_;
    std::stop_callback<std::function<void()>> passOnStop_;
    Job watched_;
};

} // namespace crosscap
