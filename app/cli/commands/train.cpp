#include "cli/command.h"
#include "support/settings_file.h"
#include "training/experiment.h"
#include "training/training.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap::cli {
namespace {

Output trainingOutput(const TrainingResult& result) {
    if (!result.finished) {
        throw std::runtime_error(
            fmt::format("run '{}' was stopped, and saved at step {}; the resume command goes on from there",
                        result.run, result.steps));
    }
    Output output{{{"run", result.run},
                   {"steps", result.steps},
                   {"loss", result.loss},
                   {"seconds", result.seconds},
                   {"left_out", result.leftOut}},
                  fmt::format("Run '{}' has finished: {} steps in {:.0f} s, last loss {:.3f}.\n", result.run,
                              result.steps, result.seconds, result.loss)};
    if (result.storedSentences > 0) {
        output.json["sentences"] = result.storedSentences;
        output.text = fmt::format("Run '{}' has finished: it keeps {} sentences to choose among.\n",
                                  result.run, result.storedSentences);
    } else if (!result.trained) {
        output.text = fmt::format("Run '{}' is ready: it needs no training.\n", result.run);
    }
    return output;
}

class Train : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"EXPERIMENT", &file_, "A TOML file of settings, which the flags override"},
                {"--name", &name_, "The new run's name", true},
                {"--target", &named_["target"], "The domain to generalize or adapt to"},
                {"--sources", &named_["sources"],
                 "The domains to train on, separated by commas (default: all others)"},
                {"--method", &named_["method"], choicesOf("method")},
                {"--model", &named_["model"], choicesOf("model")},
                {"--preset", &named_["preset"], choicesOf("preset")},
                {"--seed", &seed_, "Seed of all that is drawn"},
                {"--steps", &steps_, "Scale every stage and schedule to this many steps in all"},
                {"--from", &named_["from"], "Start from this run's captioner"},
                {"--device", &named_["device"], "cpu, cuda or cuda:N"},
                {"--set", &assignments_, "Any setting, as KEY=VALUE; the settings command lists them"}};
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const Settings chosen = layered(fileSettings(workspace), flagSettings(), allSettings());
        const Settings resolved = resolveExperiment(workspace, chosen);
        for (const auto& [key, value] : chosen) {
            if (!resolved.contains(key)) {
                const std::string model = resolved.contains("model")
                                              ? "the model " + settingText(resolved.at("model")) + " with "
                                              : "";
                spdlog::warn("{} has no effect on {}the method {}", key, model,
                             settingText(resolved.at("method")));
            }
        }
        return trainingOutput(train(workspace, name_, chosen, context.job));
    }

private:
    static std::string choicesOf(const std::string& key) {
        return settingText(findSetting(allSettings(), key).choices);
    }

    Settings fileSettings(const Workspace& workspace) const {
        if (file_.empty()) {
            return {};
        }
        // As given, else in the workspace, else among its experiments.
        fs::path file = file_;
        for (const fs::path& folder : {workspace.folder(), workspace.experimentsFolder()}) {
            file = !fs::exists(file) && fs::exists(folder / file_) ? folder / file_ : file;
        }
        return readSettingsFile(file, allSettings());
    }

    Settings flagSettings() const {
        Settings chosen;
        for (const std::string& assignment : assignments_) {
            auto [key, value] = parseAssignment(assignment);
            chosen[key] = std::move(value);
        }
        for (const auto& [key, value] : named_) {
            if (!value.empty()) {
                chosen[key] = value;
            }
        }
        if (seed_) {
            chosen["seed"] = *seed_;
        }
        if (steps_) {
            if (*steps_ < 1) {
                throw InputError(fmt::format("--steps must be 1 or more, not {}", *steps_));
            }
            chosen["train.steps"] = *steps_;
        }
        return chosen;
    }

    fs::path file_;
    std::string name_;
    std::map<std::string, std::string> named_;
    std::optional<std::int64_t> seed_;
    std::optional<std::int64_t> steps_;
    std::vector<std::string> assignments_;
};

class Resume : public Command {
public:
    std::vector<Argument> arguments() override { return {{"RUN", &name_, "The run's name", true}}; }

    Output run(const Context& context) override {
        const TrainingResult result =
            resumeTraining(Workspace::open(context.workspaceFolder), name_, context.job);
        Output output = trainingOutput(result);
        output.json["resumed_from"] = result.resumedFrom;
        return output;
    }

private:
    std::string name_;
};

const bool trainRegistered = registerCommand<Train>("train", "Train a captioner") &&
                             registerCommand<Resume>("resume", "Go on with a run from its last checkpoint");

} // namespace
} // namespace crosscap::cli
