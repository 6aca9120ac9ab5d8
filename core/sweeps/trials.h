#pragma once

#include "support/json.h"
#include "sweeps/tuning.h"

// How the trials of a tuning stand.
namespace crosscap {

enum class TrialState { Waiting, StoppedEarly, Failed, Finished };

/// "waiting", "stopped early", "failed" or "finished".
std::string trialStateName(TrialState state);

struct Trial {
    std::string run;
    Settings settings; ///< those that were searched
    TrialState state = TrialState::Waiting;
    std::int64_t steps = 0;
    /// Of one that was stopped early, what it had reached; but nothing if the tuning scores on another
    /// domain.
    std::optional<double> score;
};

struct TuningResult {
    std::string method;
    std::string target;
    TuningRule rule = TuningRule::Sources;
    std::vector<std::string> seenDomains; ///< that trials trained on or were scored on
    std::string scoreKey;                 ///< a scorer's key, or `lossKey`
    std::string scoredOn;                 ///< in words
    std::vector<Trial> trials;
    std::optional<std::size_t> best; ///< among the finished
    std::vector<std::string> failures;

    static constexpr const char* lossKey = "loss";

    /// The keys of all trials' settings.
    std::vector<std::string> searchedKeys() const;
    /// As tables show it: times 100, unless it is a loss.
    double shown(double score) const { return scoreKey == lossKey ? score : 100 * score; }
    std::string shownTitle() const;
};

/// Trains nothing, and renews stale scores. A trial whose training data has changed is waiting again.
TuningResult readTuning(const Workspace& workspace, const Sweep& sweep, const Job& job);

/// On the reference scorer's scale.
Json toJson(const TuningResult& tuning);

/// Adds the best settings of the tunings that the option "tuned" of `design` names. Throws InputError if one
/// is no tuning or is not done.
void takeTunedSettings(const Workspace& workspace, SweepDesign& design, const Job& job);

} // namespace crosscap
