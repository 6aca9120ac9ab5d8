#include "cli/experiment_arguments.h"
#include "cli/sweep_launch.h"
#include "support/strings.h"
#include "sweeps/housekeeping.h"
#include "sweeps/page/report_page.h"
#include "sweeps/run_table.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class RunSweep : public Command {
public:
    std::vector<Argument> arguments() override {
        const auto shipped = shippedSweeps() | std::views::keys;
        return launch_.after(
            {{"FILE", &file_,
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
             {"--tuned", &axes_["tuned"], "Tunings whose best settings the runs of their methods take"},
             {"--steps", &steps_, "Steps of each run"},
             {"--vary", &varied_, "A setting and its values, as KEY=A,B,C"},
             {"--set", &assignments_, "A setting of every run or of the sweep, as KEY=VALUE"},
             {"--reuse", &reuse_, "Take any finished run that has the same settings"},
             {"--only", &only_, "Do this run, and those that start from it, in this process"},
             {"--alone", &alone_, "With --only: leave out the runs that start from it"}});
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        if (const std::optional<Output> cancelled = launch_.cancel(workspace, name_)) {
            return *cancelled;
        }
        if (!only_.empty()) {
            const WorkScope scope = alone_ ? WorkScope::Run : WorkScope::RunAndFollowers;
            if (!workOnSweep(workspace, openSweep(workspace, name_), only_, scope, context.job)) {
                throw std::runtime_error("a run failed");
            }
            return {};
        }
        auto [sweep, output, progress] =
            launch_.run(workspace, chosenSweep(workspace, context.job), context.job);
        if (progress) {
            checkAllDone(sweep, *progress);
            output.text =
                fmt::format("All {} runs of '{}' are done; the report command prints their table.\n",
                            sweep.runs.size(), name_);
        }
        return output;
    }

private:
    /// What the flags alone say.
    SweepDesign flagDesign() {
        SweepDesign design{launch_.takeOptions(assignments_, axes_, sweepSettings())};
        design.settings = checkedSettings(givenSettings(assignments_), allSettings());
        if (reuse_) {
            design.options["reuse"] = true;
        }
        addSteps(design.settings, steps_);
        std::ranges::for_each(varied_, [&](const std::string& assignment) { design.vary(assignment); });
        return design;
    }

    Sweep chosenSweep(const Workspace& workspace, const Job& job) {
        const SweepDesign flags = flagDesign();
        const bool exists = std::ranges::count(sweepNames(workspace), name_) > 0;
        if (exists && file_.empty() && flags.options.empty() && flags.settings.empty() && varied_.empty()) {
            Sweep sweep = openSweep(workspace, name_);
            launch_.addTo(sweep.options);
            return sweep;
        }
        SweepDesign design =
            file_.empty() ? SweepDesign()
                          : readSweepDesign(file_, {workspace.folder(), workspace.experimentsFolder()});
        design.overrideWith(flags);
        launch_.addTo(design.options);
        takeTunedSettings(workspace, design, job);
        return planSweep(workspace, name_, design);
    }

    fs::path file_;
    std::string name_;
    std::map<std::string, std::string> axes_;
    SweepLaunch launch_;
    std::optional<std::int64_t> steps_;
    std::vector<std::string> varied_;
    std::vector<std::string> assignments_;
    bool reuse_ = false;
    bool alone_ = false;
    std::string only_;
};

class ReportSweep : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"SWEEP", &name_, "The sweep's name (default: all scored runs)"},
                {"--format", &format_, "text, markdown, latex, csv, or html for a page with figures"},
                {"--all-scores", &table_.allScores, "Also BLEU-1 to 3, and SPICE by kind of tuple"},
                {"--columns", &columns_, "Only these, by their titles and separated by commas; CSV has all"},
                {"--label", &table_.label, "Of the LaTeX table"}};
    }

    Output run(const Context& context) override {
        if (!std::set<std::string>{"text", "markdown", "latex", "csv", "html"}.contains(format_)) {
            throw InputError(
                fmt::format("--format is \"{}\"; it must be text, markdown, latex, csv or html", format_));
        }
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        Report report = name_.empty() ? reportRuns(workspace, context.job)
                                      : reportSweep(workspace, openSweep(workspace, name_), context.job);
        if (const std::string note = name_.empty() ? "" : readNote(workspace, Kept::Sweep, name_);
            !note.empty()) {
            report.notes.insert(report.notes.begin(), note);
        }
        for (const std::string_view column : splitAt(columns_, ',')) {
            if (!trimmed(column).empty()) {
                table_.columns.emplace_back(trimmed(column));
            }
        }
        return {toJson(report), format_ == "markdown" ? markdownReport(report, table_)
                                : format_ == "latex"  ? latexReport(report, table_)
                                : format_ == "html"   ? htmlReport(workspace, report, table_, context.job)
                                : format_ == "csv"    ? csvReport(report)
                                                      : textReport(report, table_)};
    }

private:
    std::string name_;
    std::string format_ = "text";
    std::string columns_;
    TableChoice table_;
};

const bool sweepRegistered =
    registerCommand<RunSweep>("sweep", "Train and score many runs, doing only what is missing") &&
    registerCommand<ReportSweep>("report", "Print the table of a sweep, or of all scored runs");

} // namespace
} // namespace crosscap::cli
