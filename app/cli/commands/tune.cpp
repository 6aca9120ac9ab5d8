#include "cli/experiment_arguments.h"
#include "cli/sweep_launch.h"

namespace crosscap::cli {
namespace {

class Tune : public Command {
public:
    std::vector<Argument> arguments() override {
        return launch_.after(experiment_.after(
            {{"--name", &name_, "The tuning's name. Alone, it goes on with a tuning as it was planned", true},
             {"--trials", &given_["tune.trials"],
              "How many, of which the first has the defaults (default: 20)"},
             {"--select", &given_["tune.select"],
              "What scores a trial: sources (their validation images; the default), left-out or oracle (the "
              "target)"},
             {"--leave-out", &given_["tune.left_out"], "Score on this source, and do not train on it"},
             {"--split", &split_,
              "The images of a left-out source or the target that are scored: val (the default), test or "
              "all"}}));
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
    Sweep plan(const Workspace& workspace) {
        const Settings chosenOptions =
            overlaid(launch_.takeOptions(experiment_.assignments, given_, tuningSettings()),
                     checkedSettings(givenSettings({}, {{"split", split_}}), sweepSettings()));
        std::optional<Sweep> sweep;
        if (std::ranges::count(sweepNames(workspace), name_) > 0) {
            sweep = openSweep(workspace, name_);
            if (!isTuning(*sweep)) {
                throw InputError(sweep->folder, "is a sweep; give the tuning another name");
            }
        }
        if (!sweep || !chosenOptions.empty() ||
            !std::ranges::all_of(experiment_.layers(workspace),
                                 [](const SettingLayer& layer) { return layer.values.empty(); })) {
            sweep = planTuning(workspace, name_, chosenOptions, experiment_.chosen(workspace));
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
