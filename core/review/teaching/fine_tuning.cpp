#include "review/teaching/fine_tuning.h"

#include "review/review_writing.h"
#include "review/teaching/lesson_domain.h"
#include "support/rollback.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/training.h"

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

constexpr std::string_view spreadSuffix = "-spread";

/// The folder that holds the pictures of two reviews may be a whole disk.
bool mustGather(const Lesson& lesson) {
    return lesson.parts.size() > 1;
}

} // namespace

std::string addCorrectionsDomain(const Workspace& workspace, const Lesson& lesson, const Job& job) {
    std::vector<std::string> taken = workspace.domainNames();
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(workspace.correctionsFolder(), none)) {
        taken.push_back(entry.path().filename());
    }
    for (std::string& name : taken) {
        name.resize(name.size() - (name.ends_with(spreadSuffix) ? spreadSuffix.size() : 0));
    }
    std::string domain = freeName(lesson.review + correctedSuffix, taken);
    std::vector<LessonPicture> pictures = lesson.corrected;
    append(pictures, lesson.heldBack);
    addLessonDomain(workspace, domain, std::move(pictures), mustGather(lesson), job);
    return domain;
}

FineTuning prepareFineTuning(const Workspace& workspace, const Lesson& lesson, const Learner& learner,
                             const Job& job) {
    FineTuning tuning{addCorrectionsDomain(workspace, lesson, job),
                      freeName(lesson.review + "-tuned", runNames(workspace))};
    Rollback rollback;
    rollback.add([&] { removeLessonDomain(workspace, tuning.domain); });
    const bool spreads = learner.spread > 0 && !lesson.others.empty();
    const std::string target = tuning.domain + std::string(spreads ? spreadSuffix : "");
    tuning.chosen = learner.settings(workspace, lesson, target, lesson.corrected.size());
    if (spreads) {
        std::vector<LessonPicture> pictures =
            Spreader(workspace, lesson, job)
                .spread(lesson, firstIndices(lesson.corrected.size()), learner.spread);
        append(pictures, lesson.heldBack);
        addLessonDomain(workspace, target, std::move(pictures), mustGather(lesson), job);
    }
    rollback.dismiss();
    return tuning;
}

bool discardFineTuning(const Workspace& workspace, const Settings& chosen) {
    const std::string target = readOptions<ExperimentOptions>(chosen).target;
    const auto isUnused = [&](const std::string& domain) {
        return contains(workspace.domainNames(), domain) && workspace.isOfCorrections(domain) &&
               workspace.originOf(domain) == domain &&
               std::ranges::none_of(runNames(workspace), [&](const std::string& run) {
                   return Run::open(workspace, run).splits().contains(domain);
               });
    };
    try {
        if (!isUnused(target)) {
            return false;
        }
        removeLessonDomain(workspace, target);
        if (const std::string plain = target.substr(0, target.rfind(spreadSuffix)); isUnused(plain)) {
            removeLessonDomain(workspace, plain);
        }
        return true;
    } catch (const std::runtime_error& error) {
        spdlog::warn("the domain {} is left: {}", target, error.what());
        return false;
    }
}

std::string presentRun(const Workspace& workspace, const Lesson& lesson, const Job& job) {
    if (!lesson.present.run.empty()) {
        return lesson.present.run;
    }
    const Settings asPublished{{"method", "zero-shot"},
                               {"model", "vlm"},
                               {"from", ""},
                               {"target", readReviewFile(workspace, lesson.review).domain}};
    return train(workspace, freeName(lesson.review + "-untaught", runNames(workspace)),
                 overlaid(lesson.present.settings, asPublished), job)
        .run;
}

} // namespace crosscap
