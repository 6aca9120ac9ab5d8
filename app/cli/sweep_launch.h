#pragma once

#include "cli/command.h"
#include "sweeps/launch.h"
#include "sweeps/report_tables.h"

namespace crosscap::cli {

/// The flags of `sweep` and `tune` that say where and whether a plan is run, and the running of it.
class SweepLaunch {
public:
    /// Those of a command, followed by these.
    std::vector<Argument> after(std::vector<Argument> own);

    /// Takes out of `assignments` the launcher's settings, which it keeps, and those among `specs`, which it
    /// returns under the `flags` that were given.
    Settings takeOptions(std::vector<std::string>& assignments,
                         const std::map<std::string, std::string>& flags,
                         const std::vector<SettingSpec>& specs);
    void addTo(Settings& options) const;

    /// The whole answer to `--cancel`; nothing without that flag.
    std::optional<Output> cancel(const Workspace& workspace, const std::string& name) const;

    struct Outcome {
        Sweep sweep; ///< as bound
        Output output;
        std::optional<SweepProgress> progress; ///< nothing for a dry or a detached run
    };
    Outcome run(const Workspace& workspace, const Sweep& plan, const Job& job) const;

private:
    std::map<std::string, std::string> given_;
    bool dryRun_ = false;
    bool detach_ = false;
    bool cancel_ = false;
};

/// Throws with the causes unless all runs are done.
void checkAllDone(const Sweep& sweep, const SweepProgress& progress);

/// The title, the table and the notes.
std::string textReport(const Report& report, const TableChoice& table = {});

} // namespace crosscap::cli
