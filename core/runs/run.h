#pragma once

#include "models/run_plan.h"
#include "support/settings.h"
#include "text/tokenizer.h"
#include "workspace/workspace.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace crosscap {

enum class RunState {
    Running,  ///< some process is writing it, perhaps paused
    Stopped,  ///< interrupted, and can be resumed
    Failed,   ///< `RunStatus::message` says why
    Finished, ///< trained to its last step
};

struct RunStatus {
    RunState state = RunState::Stopped;
    std::int64_t step = 0;
    std::int64_t totalSteps = 0;
    std::string message;
    std::int64_t selectedStep = 0; ///< the checkpoint that stands for the run; 0 before the first
};

/// The ids of one domain's images in each part, as they were when the run began.
struct SplitIds {
    std::vector<std::string> train;
    std::vector<std::string> val;
    std::vector<std::string> test;

    bool operator==(const SplitIds&) const = default;
};

using RunSplits = std::map<std::string, SplitIds>;

/// A folder of runs/. It looks the same whether this process, another one or none is writing it.
class Run {
public:
    /// Throws InputError, with the nearest name, if there is no such run.
    static Run open(const Workspace& workspace, const std::string& name);
    /// Nothing for an empty name, and for a run that is not there.
    static std::optional<Run> find(const Workspace& workspace, const std::string& name);
    /// Throws InputError if the name is taken: a run is never overwritten. `fromData` are the keys whose
    /// values were taken from the data, and `addFiles` writes what must be there as soon as the run is.
    static Run create(const Workspace& workspace, const std::string& name, const Settings& settings,
                      const RunSplits& splits, const RunStatus& status,
                      const std::vector<std::string>& fromData = {},
                      const std::function<void(const fs::path& folder)>& addFiles = {});

    const std::string& name() const { return name_; }
    const fs::path& folder() const { return folder_; }
    /// Resolved. An imported run has only "target", and a server's also its "server.*".
    const Settings& settings() const { return settings_; }

    /// The same, with 0 for each limit that was taken from the data.
    Settings askedSettings() const;

    const RunPlan& plan() const { return plan_; }
    /// "running", "stopped" and so on; "imported" or "server" for a run of that kind.
    std::string stateName(RunState state) const;
    Segmenting segmenting() const { return segmenting_; }

    /// How many it began with. Another count gives slightly other weights.
    int threads() const { return threads_; }

    /// These read the folder each time.
    RunStatus status() const;
    RunSplits splits() const;
    /// The steps whose weights are kept, ascending.
    std::vector<std::int64_t> checkpointSteps() const;

    /// The weights that stand for the run. Nothing if it has no checkpoint.
    std::optional<std::int64_t> selectedStep() const;

    void writeStatus(const RunStatus& status) const;
    /// For when the run that it started from has got another name.
    void writeOrigin(const std::string& from) const;

    fs::path eventsFile() const { return folder_ / "events.jsonl"; }
    fs::path lockFile() const { return folder_ / "lock"; }
    fs::path checkpointFolder() const { return folder_ / "checkpoints"; }
    fs::path weightsFile(std::int64_t step) const;

private:
    Run(std::string name, fs::path folder, Settings settings, std::vector<std::string> fromData, int threads)
        : name_(std::move(name)), folder_(std::move(folder)), settings_(std::move(settings)),
          fromData_(std::move(fromData)), threads_(threads) {}

    std::string name_;
    fs::path folder_;
    Settings settings_;
    std::vector<std::string> fromData_;
    int threads_;
    RunPlan plan_;
    Segmenting segmenting_ = Segmenting::On;
};

/// Throws InputError if `name` is taken or cannot name a folder.
void checkRunNameIsFree(const Workspace& workspace, const std::string& name);

/// In order of name.
std::vector<std::string> runNames(const Workspace& workspace);

} // namespace crosscap
