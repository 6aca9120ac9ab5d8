#pragma once

#include "cli/command.h"
#include "sweeps/launch.h"
#include "sweeps/report_tables.h"

namespace crosscap::cli {

/// The flags of `sweep` and `tune` that say where and whether a plan is run, and the running of it.
class SweepLaunch {
public:
    std::vector<Argument> arguments();

    /// Takes `--set KEY=VALUE` if it is a setting of the launcher.
    bool take(const std::string& key, const std::string& value);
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

/// Checks the flags that were given against `specs`, and puts them into `options`.
void addGiven(Settings& options, const std::map<std::string, std::string>& flags,
              const std::vector<SettingSpec>& specs);

/// Throws with the causes unless all runs are done.
void checkAllDone(const Sweep& sweep, const SweepProgress& progress);

/// The title, the table and the notes.
std::string textReport(const Report& report, const TableChoice& table = {});

} // namespace crosscap::cli
