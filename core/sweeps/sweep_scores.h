#pragma once

#include "sweeps/sweep.h"

namespace crosscap {

/// The evaluations that may stand in a sweep's table: current, of runs that trained on the data as it is now,
/// and on the same images for all runs of a target.
class SweepScores {
public:
    /// Renews the evaluations that are stale or damaged.
    SweepScores(const Workspace& workspace, const Sweep& sweep, const Job& job);

    /// One for each seed that has one. They are read each time, since a large sweep's would fill the memory.
    std::vector<Evaluation> of(const SweepRow& row) const;

    /// What is missing or left out, and why.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct SharedImages {
        std::vector<std::string> ids; ///< sorted
        std::size_t most = 0;         ///< that any one run was scored on
    };

    /// Whether it has all its evaluations.
    bool take(DataSurvey& survey, const SweepRun& wanted);
    void share(const Evaluation& evaluation);
    void note(const std::string& text) { appendOnce(notes_, text); }

    const Workspace& workspace_;
    const Sweep& sweep_;
    Job job_;
    std::map<std::pair<std::string, std::string>, fs::path> folders_; ///< by run and decoder
    std::map<std::string, SharedImages> shared_;                      ///< by target
    std::vector<std::string> changedRuns_;
    std::vector<std::string> notes_;
};

} // namespace crosscap
