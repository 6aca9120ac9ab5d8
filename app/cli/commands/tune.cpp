#include "cli/experiment_arguments.h"
#include "cli/sweep_launch.h"

namespace crosscap::cli {
namespace {

class Tune : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> all = experiment_.after(
            {{"--name", &name_, "The tuning's name. Alone, it goes on with a tuning as it was planned", true},
             {"--trials", &given_["tune.trials"],
              "How many, of which the first has the defaults (default: 20)"},
             {"--select", &given_["tune.select"],
              "What scores a trial: sources (their validation images; the default), left-out or oracle (the "
              "target)"},
             {"--leave-out", &given_["tune.left_out"], "Score on this source, and do not train on it"},
             {"--split", &split_,
              "The images of a left-out source or the target that are scored: val (the default), test or "
              "all"}});
        std::ranges::move(launch_.arguments(), std::back_inserter(all));
        return all;
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        if (const std::optional<Output> cancelled = launch_.cancel(workspace, name_)) {
            return *cancelled;
        }
        auto [sweep, output, progress] = launch_.run(workspace, plan(workspace), context.job);
        const Report report = reportSweep(workspace, sweep, context.job);
        output.json.update(toJson(report));
        if (!output.json.contains("job")) {
            output.text = textReport(report);
        }
        // Settings that make a trial diverge are a result of the search.
        if (progress && output.json["best"].is_null()) {
            checkAllDone(sweep, *progress);
            throw InputError(report.notes.back());
        }
        return output;
    }

private:
    /// Takes from --set what is not for the runs.
    Settings options() {
        std::erase_if(experiment_.assignments, [&](const std::string& assignment) {
            const auto [key, value] = parseAssignment(assignment);
            if (key.starts_with("tune.")) {
                given_[key] = settingText(value);
            }
            return key.starts_with("tune.") || launch_.take(key, settingText(value));
        });
        Settings options;
        addGiven(options, given_, tuningSettings());
        addGiven(options, {{"split", split_}}, sweepSettings());
        return options;
    }

    Sweep plan(const Workspace& workspace) {
        const Settings chosenOptions = options();
        const Settings fixed = experiment_.chosen(workspace);
        std::optional<Sweep> sweep;
        if (std::ranges::count(sweepNames(workspace), name_) > 0) {
            sweep = openSweep(workspace, name_);
            if (!isTuning(*sweep)) {
                throw InputError(sweep->folder, "is a sweep; give the tuning another name");
            }
        }
        if (!sweep || !chosenOptions.empty() || !fixed.empty()) {
            warnOfIdleSettings(workspace, fixed);
            sweep = planTuning(workspace, name_, chosenOptions, fixed);
        }
        launch_.addTo(sweep->options);
        return *sweep;
    }

    std::string name_;
    std::string split_;
    std::map<std::string, std::string> given_;
    ExperimentArguments experiment_;
    SweepLaunch launch_;
};

const bool tuneRegistered =
    registerCommand<Tune>("tune", "Search a method's settings at random, without the target");

} // namespace
} // namespace crosscap::cli
