#include "cli/teaching.h"

#include "cli/terminal.h"
#include "review/teaching/fine_tuning.h"
#include "support/rollback.h"
#include "support/strings.h"
#include "training/training.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap::cli {
namespace {

Output describeLesson(const Workspace& workspace, const Lesson& lesson) {
    const std::optional<double> seconds = secondsToTeach(workspace, lesson);
    Output output{{{"lesson", Json::array()},
                   {"notes", lesson.notes},
                   {"estimated_seconds", seconds ? Json(*seconds) : Json()}}};
    std::vector<std::string> parts;
    for (const auto& [review, pictures] : lesson.parts) {
        output.json["lesson"].push_back({{"review", review}, {"pictures", pictures}});
        parts.push_back(fmt::format("{} of '{}'", pictures, review));
    }
    output.text = fmt::format("Fine-tuning learns from {} corrected pictures: {}.", lesson.corrected.size(),
                              joined(parts, ", "));
    if (seconds) {
        output.text += fmt::format(" It takes about {:.0f} min, and less if features are cached.",
                                   std::ceil(*seconds / 60));
    }
    for (const std::string& note : lesson.notes) {
        output.text += '\n' + note;
    }
    return output;
}

Json attemptJson(const Attempt& attempt) {
    return {{"name", attempt.name}, {"agreement", attempt.agreement}, {"changed", attempt.changed}};
}

void addComparison(Output& output, const Lesson& lesson, const LearnerComparison& comparison) {
    constexpr std::size_t shownExamples = 3;
    output.json.update({{"before", attemptJson(comparison.before)},
                        {"after", attemptJson(comparison.after())},
                        {"learners", mapped(comparison.attempts, attemptJson)},
                        {"kept", !comparison.isBetter()}});
    std::vector<std::vector<std::string>> rows{
        {fmt::format("On {} held-out pictures", comparison.heldOut.size()), "agreement x100",
         "words to change"}};
    const auto addRow = [&](const std::string& title, const Attempt& attempt) {
        rows.push_back({title, fmt::format("{:.1f}", 100 * attempt.agreement),
                        fmt::format("{:.0f}%", 100 * attempt.changed)});
    };
    addRow("before: " + comparison.before.name, comparison.before);
    for (const Attempt& attempt : comparison.attempts) {
        addRow((&attempt == &comparison.after() ? "chosen: " : "") + attempt.name, attempt);
    }
    output.text = textTable(rows) + '\n';
    for (std::size_t turn = 0; turn < comparison.heldOut.size(); ++turn) {
        const LessonPicture& picture = lesson.corrected[comparison.heldOut[turn]];
        const std::string& before = comparison.before.captions[turn];
        const std::string& after = comparison.after().captions[turn];
        output.json["held_out"].push_back({{"image", picture.item.id},
                                           {"correction", picture.captions.front().text},
                                           {"before", before},
                                           {"after", after}});
        if (turn < shownExamples) {
            output.text += fmt::format("{}\n  yours:  {}\n  before: {}\n  after:  {}\n", picture.item.id,
                                       picture.captions.front().text, before, after);
        }
    }
    for (const std::string& note : comparison.notes) {
        output.json["notes"].push_back(note);
        output.text += note + '\n';
    }
}

} // namespace

Output teach(const Workspace& workspace, Review& review, const LessonChoice& choice, bool onlyPlans,
             const Job& job) {
    const Lesson lesson = planLesson(workspace, review, choice, job);
    Output output = describeLesson(workspace, lesson);
    if (onlyPlans) {
        output.text += '\n';
        return output;
    }
    spdlog::info("{}", output.text);
    const LearnerComparison comparison = compareLearners(workspace, lesson, job);
    addComparison(output, lesson, comparison);
    if (!comparison.isBetter()) {
        const std::string run = presentRun(workspace, lesson, job);
        output.json.update({{"domain", addCorrectionsDomain(workspace, lesson, job)}, {"run", run}});
        output.text +=
            fmt::format("\nNo learner did better, so the model is kept. It is the run '{}'.\n", run);
        return output;
    }
    const FineTuning tuning = prepareFineTuning(workspace, lesson, comparison.learners[comparison.best], job);
    Rollback rollback;
    rollback.add([&] { discardFineTuning(workspace, tuning.chosen); });
    if (!train(workspace, tuning.run, tuning.chosen, job).finished) {
        throw std::runtime_error(
            fmt::format("run '{}' was stopped; the resume command goes on with it", tuning.run));
    }
    rollback.dismiss();
    const WriterChoice taught{.run = tuning.run, .style = lesson.present.style};
    review.lead(columnOf(workspace, taught, *openWriter(workspace, taught, job), job));
    output.json.update({{"domain", tuning.domain}, {"run", tuning.run}});
    output.text += fmt::format(
        "\nRun '{}' has learned from all {} pictures of the domain '{}'. --caption now writes with it.\n",
        tuning.run, lesson.corrected.size(), tuning.domain);
    return output;
}

} // namespace crosscap::cli
