#include "cli/experiment_arguments.h"

#include "support/settings_file.h"
#include "training/experiment.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap::cli {
namespace {

std::string choicesOf(const std::string& key) {
    return settingText(findSetting(allSettings(), key).choices);
}

/// As given, else in the workspace, else among its experiments.
Settings fileSettings(const Workspace& workspace, const fs::path& given) {
    fs::path file = given;
    for (const fs::path& folder : {workspace.folder(), workspace.experimentsFolder()}) {
        file = !fs::exists(file) && fs::exists(folder / given) ? folder / given : file;
    }
    return readSettingsFile(file, allSettings());
}

} // namespace

std::vector<Argument> ExperimentArguments::after(std::vector<Argument> own) {
    own.insert(own.end(),
               {{"EXPERIMENT", &file, "A TOML file of settings, which the flags override"},
                {"--target", &named["target"], "The domain to generalize or adapt to"},
                {"--sources", &named["sources"],
                 "The domains to train on, separated by commas (default: all others)"},
                {"--method", &named["method"], choicesOf("method")},
                {"--model", &named["model"], choicesOf("model")},
                {"--preset", &named["preset"], choicesOf("preset")},
                {"--seed", &seed, "Seed of all that is drawn"},
                {"--steps", &steps, "Scale every stage and schedule to this many steps in all"},
                {"--from", &named["from"], "Start from this run's captioner"},
                {"--device", &named["device"], "cpu, cuda or cuda:N"},
                {"--set", &assignments, "Any setting, as KEY=VALUE; the settings command lists them"}});
    return own;
}

Settings ExperimentArguments::chosen(const Workspace& workspace) const {
    Settings flags;
    for (const std::string& assignment : assignments) {
        auto [key, value] = parseAssignment(assignment);
        flags[key] = std::move(value);
    }
    for (const auto& [key, value] : named) {
        if (!value.empty()) {
            flags[key] = value;
        }
    }
    if (seed) {
        flags["seed"] = *seed;
    }
    if (steps) {
        if (*steps < 1) {
            throw InputError(fmt::format("--steps must be 1 or more, not {}", *steps));
        }
        flags["train.steps"] = *steps;
    }
    return layered(file.empty() ? Settings() : fileSettings(workspace, file), flags, allSettings());
}

void warnOfIdleSettings(const Workspace& workspace, const Settings& chosen) {
    const Settings resolved = resolveExperiment(workspace, chosen);
    const std::string model =
        resolved.contains("model") ? "the model " + settingText(resolved.at("model")) + " with " : "";
    for (const auto& [key, value] : chosen) {
        if (!resolved.contains(key)) {
            spdlog::warn("{} has no effect on {}the method {}", key, model,
                         settingText(resolved.at("method")));
        }
    }
}

} // namespace crosscap::cli
