#include "cli/command.h"
#include "cli/terminal.h"
#include "support/process.h"
#include "support/strings.h"
#include "sweeps/launch.h"
#include "sweeps/report_tables.h"
#include "sweeps/slurm.h"
#include "training/experiment.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap::cli {
namespace {

class RunSweep : public Command {
public:
    std::vector<Argument> arguments() override {
        const auto shipped = shippedSweeps() | std::views::keys;
        return {
            {"FILE", &file_,
             "A sweep's TOML file, or a shipped one: " + joined({shipped.begin(), shipped.end()}, ", ")},
            {"--name", &name_, "The sweep's name. Alone, it goes on with a sweep as it was planned", true},
            {"--targets", &axes_["targets"], "Domains, separated by commas (default: each in turn)"},
            {"--sources", &axes_["sources"], "The domains to train on (default: all but the target)"},
            {"--methods", &axes_["methods"], "Methods, separated by commas"},
            {"--models", &axes_["models"], "Models, separated by commas"},
            {"--decoders", &axes_["decoders"], "Decoders, separated by commas"},
            {"--seeds", &axes_["seeds"], "How many seeds"},
            {"--split", &axes_["split"], "The target's images to score: val, test or all"},
            {"--oracle", &axes_["oracle"], "Targets on which the settings were chosen"},
            {"--steps", &steps_, "Steps of each run"},
            {"--vary", &varied_, "A setting and its values, as KEY=A,B,C"},
            {"--set", &assignments_, "A setting of every run or of the sweep, as KEY=VALUE"},
            {"--reuse", &reuse_, "Take any finished run that has the same settings"},
            {"--launcher", &launch_["launcher"], "local or slurm"},
            {"--jobs", &launch_["jobs"], "Runs at a time"},
            {"--dry-run", &dryRun_, "List the runs, and start none"},
            {"--detach", &detach_, "Submit to Slurm and return at once"},
            {"--cancel", &cancel_, "Cancel the sweep's Slurm jobs; their runs can be resumed"},
            {"--only", &only_, "Do this run, and those that start from it, in this process"},
            {"--alone", &alone_, "With --only: leave out the runs that start from it"}};
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        if (cancel_) {
            const bool cancelled = cancelOnSlurm(openSweep(workspace, name_));
            return {{{"cancelled", cancelled}},
                    cancelled ? "The sweep's jobs are cancelled.\n" : "No job of the sweep is queued.\n"};
        }
        if (!only_.empty()) {
            const WorkScope scope = alone_ ? WorkScope::Run : WorkScope::RunAndFollowers;
            if (!workOnSweep(workspace, openSweep(workspace, name_), only_, scope, context.job)) {
                throw std::runtime_error("a run failed");
            }
            return {};
        }
        const Sweep sweep = bindSweep(workspace, chosenSweep(workspace), context.job);
        warnOfDroppedRuns(workspace, sweep);
        for (const std::string& refused : sweep.refused) {
            spdlog::warn("left out: {}", refused);
        }
        Output output{{{"sweep", name_}, {"runs", Json::array()}}};
        for (const SweepRun& run : sweep.runs) {
            output.json["runs"].push_back(run.name);
            output.text += run.name + '\n';
        }
        if (dryRun_) {
            return output;
        }
        if (detach_ && readOptions<LaunchOptions>(sweep.options).launcher != Launcher::Slurm) {
            throw InputError("--detach needs --launcher slurm");
        }
        saveSweep(sweep);
        if (detach_) {
            const std::string job = submitToSlurm(workspace, sweep, siblingProgram("crosscap"), context.job);
            output.json["job"] = job;
            output.text =
                job.empty() ? "Nothing is missing.\n" : fmt::format("Job array {} is queued.\n", job);
            return output;
        }
        checkAllDone(sweep, launchSweep(workspace, sweep, siblingProgram("crosscap"), context.job));
        output.text = fmt::format("All {} runs of '{}' are done; the report command prints their table.\n",
                                  sweep.runs.size(), name_);
        return output;
    }

private:
    static void checkAllDone(const Sweep& sweep, const SweepProgress& progress) {
        if (progress.done == sweep.runs.size()) {
            return;
        }
        std::string message =
            fmt::format("{} of {} runs are done. Run the sweep again to try the rest; its logs are in {}",
                        progress.done, sweep.runs.size(), (sweep.folder / "logs").string());
        for (const auto& [run, reason] : progress.failures) {
            message += fmt::format("\n{}: {}", run, reason);
        }
        throw std::runtime_error(message);
    }

    static void addGiven(Settings& options, const std::map<std::string, std::string>& flags) {
        for (const auto& [key, value] : flags) {
            if (!value.empty()) {
                options[key] = findSetting(sweepSettings(), key).checked(value);
            }
        }
    }

    /// What the flags alone say.
    SweepDesign flagDesign() {
        SweepDesign design;
        for (const std::string& assignment : assignments_) {
            const auto [key, value] = parseAssignment(assignment);
            if (key.starts_with("slurm.") || launch_.contains(key)) {
                launch_[key] = settingText(value);
            } else if (std::ranges::count(sweepSettings(), key, &SettingSpec::key) > 0) {
                axes_[key] = settingText(value);
            } else {
                design.settings[key] = findSetting(allSettings(), key).checked(value);
            }
        }
        addGiven(design.options, axes_);
        if (reuse_) {
            design.options["reuse"] = true;
        }
        if (steps_) {
            if (*steps_ < 1) {
                throw InputError(fmt::format("--steps must be 1 or more, not {}", *steps_));
            }
            design.settings["train.steps"] = *steps_;
        }
        std::ranges::for_each(varied_, [&](const std::string& assignment) { design.vary(assignment); });
        return design;
    }

    Sweep chosenSweep(const Workspace& workspace) {
        const SweepDesign flags = flagDesign();
        const bool exists = std::ranges::count(sweepNames(workspace), name_) > 0;
        if (exists && file_.empty() && flags.options.empty() && flags.settings.empty() && varied_.empty()) {
            Sweep sweep = openSweep(workspace, name_);
            addGiven(sweep.options, launch_);
            return sweep;
        }
        SweepDesign design =
            file_.empty() ? SweepDesign()
                          : readSweepDesign(file_, {workspace.folder(), workspace.experimentsFolder()});
        design.overrideWith(flags);
        addGiven(design.options, launch_);
        return planSweep(workspace, name_, design);
    }

    static void warnOfDroppedRuns(const Workspace& workspace, const Sweep& sweep) {
        for (const std::string& earlier : plannedRunNames(workspace, sweep.name)) {
            if (std::ranges::count(sweep.runs, earlier, &SweepRun::name) == 0 &&
                fs::exists(workspace.runsFolder() / earlier)) {
                spdlog::warn(
                    "run '{}' is no longer part of the sweep, since the design or its training data has "
                    "changed; it stays in the workspace",
                    earlier);
            }
        }
    }

    fs::path file_;
    std::string name_;
    std::map<std::string, std::string> axes_;
    std::map<std::string, std::string> launch_;
    std::optional<std::int64_t> steps_;
    std::vector<std::string> varied_;
    std::vector<std::string> assignments_;
    bool reuse_ = false;
    bool dryRun_ = false;
    bool detach_ = false;
    bool cancel_ = false;
    bool alone_ = false;
    std::string only_;
};

class ReportSweep : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"SWEEP", &name_, "The sweep's name", true},
                {"--format", &format_, "text, markdown, latex or csv"},
                {"--all-scores", &allScores_, "Also BLEU-1 to 3, and SPICE by kind of tuple"}};
    }

    Output run(const Context& context) override {
        if (!std::set<std::string>{"text", "markdown", "latex", "csv"}.contains(format_)) {
            throw InputError(
                fmt::format("--format is \"{}\"; it must be text, markdown, latex or csv", format_));
        }
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const Report report = reportSweep(workspace, openSweep(workspace, name_), context.job);
        return {toJson(report), format_ == "markdown" ? markdownReport(report, allScores_)
                                : format_ == "latex"  ? latexReport(report, allScores_)
                                : format_ == "csv" ? csvReport(report)
                                                   : fmt::format("{}\n\n{}\n{}\n", report.title,
                                                                 textTable(reportCells(report, allScores_)),
                                                                 joined(report.notes, "\n"))};
    }

private:
    std::string name_;
    std::string format_ = "text";
    bool allScores_ = false;
};

const bool sweepRegistered =
    registerCommand<RunSweep>("sweep", "Train and score many runs, doing only what is missing") &&
    registerCommand<ReportSweep>("report", "Print a sweep's table");

} // namespace
} // namespace crosscap::cli
