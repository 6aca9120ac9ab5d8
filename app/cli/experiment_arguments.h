#pragma once

#include "cli/command.h"
#include "training/experiment.h"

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

    /// The file's settings, then the flags'.
    std::vector<SettingLayer> layers(const Workspace& workspace) const;
    /// The flags over the file, as for resolveExperiment. Throws InputError for one that would have no
    /// effect.
    Settings chosen(const Workspace& workspace) const;
};

/// The values of `--set KEY=VALUE`, then those `flags` that were given, by their keys.
Settings givenSettings(const std::vector<std::string>& assignments,
                       const std::map<std::string, std::string>& flags = {});
/// The same for one captioning, where a setting of a decoder chooses that decoder.
Settings captioningSettings(const std::vector<std::string>& assignments,
                            const std::map<std::string, std::string>& flags);

/// Adds `--steps`, if it was given.
void addSteps(Settings& settings, std::optional<std::int64_t> steps);

} // namespace crosscap::cli
