#pragma once

#include "cli/command.h"
#include "workspace/workspace.h"

namespace crosscap::cli {

/// The file and the flags that describe one experiment.
struct ExperimentArguments {
    fs::path file;
    std::map<std::string, std::string> named;
    std::optional<std::int64_t> seed;
    std::optional<std::int64_t> steps;
    std::vector<std::string> assignments;

    /// Those of a command, followed by these.
    std::vector<Argument> after(std::vector<Argument> own);

    /// The flags over the file, as for resolveExperiment.
    Settings chosen(const Workspace& workspace) const;
};

/// For what is chosen, but does not apply to the method and the model. Throws as resolveExperiment does.
void warnOfIdleSettings(const Workspace& workspace, const Settings& chosen);

} // namespace crosscap::cli
