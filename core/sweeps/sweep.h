#pragma once

#include "evaluation/evaluation.h"
#include "sweeps/design.h"

namespace crosscap {

/// One run that a sweep needs.
struct SweepRun {
    std::string name;
    Settings settings; ///< as train() takes them
    std::string root;  ///< the first of the runs that it descends from by "from"; one process trains them all
    std::vector<std::string> decoders;
};

/// One row of a sweep's table.
struct SweepRow {
    std::string variant;
    std::string target;
    std::vector<std::string> sources;
    std::string model;
    std::string method;
    Settings settings; ///< those that set it apart
    std::string decoder;
    std::vector<std::string> runs; ///< one for each seed
};

/// A design worked out for a workspace, and kept in its sweeps/NAME/.
struct Sweep {
    std::string name;
    fs::path folder;
    Settings options;           ///< as SweepDesign::options
    std::vector<SweepRun> runs; ///< each after the one that it starts from
    std::vector<SweepRow> rows;
    std::vector<std::string> refused; ///< combinations that make no sense, each with the reason

    EvaluationRequest requestFor(const std::string& decoder) const;
    /// The output of the process that trains the runs of `root`.
    fs::path logFile(const std::string& root) const { return folder / "logs" / (root + ".log"); }
};

/// What makes two runs the same experiment.
std::string identityOf(Settings resolved);
/// It depends on the settings, so a larger design finds the runs of a smaller one.
std::string plannedName(const std::string& sweep, const Settings& resolved);

/// Writes nothing and reads no data. Throws InputError if a value is bad, or if nothing is left to run.
Sweep planSweep(const Workspace& workspace, const std::string& name, const SweepDesign& design);

/// Gives each run of `plan` the name of a stored run that has its settings and was trained on the data as it
/// is now, or else a free name. Call it before every launch.
Sweep bindSweep(const Workspace& workspace, const Sweep& plan, const Job& job);

/// Replaces an earlier plan of that name. Its runs stay in the workspace.
void saveSweep(const Sweep& sweep);
/// Throws InputError, with the nearest name, if there is no such sweep.
Sweep openSweep(const Workspace& workspace, const std::string& name);
/// Of the stored plan; none if there is none, or it is damaged.
std::vector<std::string> plannedRunNames(const Workspace& workspace, const std::string& name);
std::vector<std::string> sweepNames(const Workspace& workspace);
fs::path sweepFolder(const Workspace& workspace, const std::string& name);

} // namespace crosscap
