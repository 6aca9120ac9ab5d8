#include "analysis/failures/failure_text.h"
#include "cli/evaluation_command.h"
#include "cli/terminal.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class FailuresCommand : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> list{
            {"RUN", &run_, "The run whose captions are examined", true},
            {"--against", &against_, "Another run, to see where this one gains and loses"}};
        evaluation_.addTo(list);
        return list;
    }

    Output run(const Context& context) override {
        DataSurvey survey(Workspace::open(context.workspaceFolder), context.job);
        EvaluationRequest request = evaluation_.request();
        const Evaluation own = findOrEvaluate(survey, Run::open(survey.workspace(), run_), request);
        std::optional<Evaluation> other;
        if (!against_.empty()) {
            request.domain = own.domain;
            other = findOrEvaluate(survey, Run::open(survey.workspace(), against_), request);
        }
        const FailureReport report =
            findFailures(survey.workspace(), own, other ? &*other : nullptr, MayDownload::Yes, context.job);
        std::string text = fmt::format("{} on {}: {} images\n\n{}\n", own.run, evaluatedImagesText(own),
                                       report.images.size(), joined(failureFindings(report), "\n"));
        if (!report.kinds.empty()) {
            text +=
                topOf(kindTable(report), 10) + "A star marks what is beyond chance.\n" + examplesOf(report);
        }
        for (const FailureTable& table : wordTables(report)) {
            text += topOf(table, 6);
        }
        for (const std::string& note : report.notes) {
            text += "Note: " + note + '\n';
        }
        return {toJson(report), text};
    }

private:
    static std::string topOf(FailureTable table, std::size_t count) {
        table.rows.resize(std::min(table.rows.size(), count + 1));
        return fmt::format("\n{}\n{}", table.title, textTable(table.rows));
    }

    /// The worst caption of each of the worst kinds.
    static std::string examplesOf(const FailureReport& report) {
        std::string text = "\n";
        for (const PictureKind& kind : report.kinds | std::views::take(3)) {
            const EvaluatedImage& image = report.images[worstFirst(report, kind.images).front()];
            text += fmt::format("{} ({})\n  generated: {}\n", image.id, kind.name, image.caption.text);
            text +=
                image.references.empty() ? "" : fmt::format("  reference: {}\n", image.references.front());
        }
        return text;
    }

    std::string run_;
    std::string against_;
    EvaluationArguments evaluation_;
};

const bool failuresRegistered =
    registerCommand<FailuresCommand>("failures", "Show on which pictures and words a run fails");

} // namespace
} // namespace crosscap::cli
