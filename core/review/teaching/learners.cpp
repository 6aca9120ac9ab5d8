#include "review/teaching/learners.h"

#include "models/language/adapter_share.h"
#include "review/teaching/agreement.h"
#include "review/teaching/lesson_domain.h"
#include "support/hash.h"
#include "support/rollback.h"
#include "support/strings.h"
#include "text/sentences.h"
#include "training/experiment.h"
#include "training/time_estimate.h"
#include "training/training.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap {
namespace {

using Places = std::vector<std::size_t>;

constexpr std::size_t fewestToJudgeBy = 10;
constexpr std::size_t mostHeldOut = 60;
/// Each fold costs a whole fine-tuning, and the nearest caption next to nothing.
constexpr std::size_t foldsOfTuning = 3;
constexpr std::size_t foldsOfNearest = 10;
constexpr std::size_t spreadOfTuning = 4;
constexpr std::size_t spreadOfNearest = 20;
constexpr std::array tunings{Learner::Kind::Gentle, Learner::Kind::Thorough};

/// The pictures on which the present writer can be judged.
Places newPlaces(const Lesson& lesson) {
    return filtered(firstIndices(lesson.corrected.size()), [&](std::size_t place) {
        return lesson.isPresentAServer ? lesson.corrected[place].answered.has_value()
                                       : lesson.corrected[place].isNew;
    });
}

Places heldOutOf(const Lesson& lesson) {
    Places places = newPlaces(lesson);
    if (places.size() < fewestToJudgeBy) {
        places = firstIndices(lesson.corrected.size());
    }
    const auto seed = static_cast<std::uint64_t>(readOptions<ExperimentOptions>(lesson.chosen).seed);
    std::ranges::sort(places, {},
                      [&](std::size_t place) { return hash64(lesson.corrected[place].content, seed); });
    places.resize(std::min(places.size(), mostHeldOut));
    return places;
}

/// Of many corrections, fewer folds leave as large a share to train on.
std::size_t foldCount(std::size_t most, std::size_t heldOut, std::size_t all) {
    return std::min((most * heldOut + all - 1) / all, heldOut);
}

/// The one-standard-error rule. Typical pictures were chosen to be unlike each other, so the nearest caption
/// does worse on them than on the rest, and must not lose by chance as well.
bool isClearlyBetter(const Attempt& one, const Attempt& other) {
    const auto count = static_cast<double>(one.agreements.size());
    const double lead = one.agreement - other.agreement;
    const double squares = std::transform_reduce(
        one.agreements.begin(), one.agreements.end(), other.agreements.begin(), 0.0, std::plus(),
        [&](double first, double second) { return std::pow(first - second - lead, 2); });
    return lead > std::sqrt(squares / (count - 1) / count);
}

class CrossValidation {
public:
    CrossValidation(const Workspace& workspace, Lesson lesson, const fs::path& scratch, const Job& job)
        : workspace_(workspace), trials_(workspace.forTrials(scratch)), lesson_(std::move(lesson)), job_(job),
          agreement_(lesson_.corrected), result_{heldOutOf(lesson_)} {
        fs::create_directories(trials_.runsFolder());
        for (const std::string& run :
             lesson_.untaught.run.empty() ? std::vector<std::string>() : runNames(workspace)) {
            fs::create_directory_symlink(workspace.runsFolder() / run, trials_.runsFolder() / run);
        }
        if (lesson_.corrected.size() >= fewestToJudgeBy) {
            try {
                spreader_.emplace(workspace, lesson_, job);
            } catch (const Cancelled&) {
                throw;
            } catch (const std::runtime_error& error) {
                result_.notes.push_back(fmt::format("The nearest caption was not tried: {}.", error.what()));
            }
        }
        gatherFiles(lesson_.corrected, scratch / "pictures");
        gatherFiles(lesson_.others, scratch / "pictures", lesson_.corrected.size());
    }

    LearnerComparison run() && {
        const Attempt untaught = attemptOf(lesson_.untaught);
        result_.before = presentAttempt().value_or(untaught);
        if (spreader_) {
            validate({Learner::Kind::Nearest, spreadOfNearest}, foldsOfNearest);
        }
        // Where a similar picture's caption is worse than the model's own, spreading it would teach mistakes.
        const bool areAlike = spreader_ && result_.attempts.front().cider > untaught.cider;
        const bool spreads = areAlike && !lesson_.others.empty();
        for (const Learner::Kind kind : tunings) {
            validate({kind, spreads ? spreadOfTuning : 0}, foldsOfTuning);
        }
        choose(areAlike);
        return std::move(result_);
    }

private:
    std::optional<Attempt> presentAttempt() {
        if (lesson_.present == lesson_.untaught) {
            return {};
        }
        const std::size_t count = newPlaces(lesson_).size();
        const std::string title = writerTitle(workspace_, lesson_.present);
        if (count < std::min(fewestToJudgeBy, lesson_.corrected.size())) {
            result_.notes.push_back(fmt::format("Only {} of the corrected pictures can test '{}', which is "
                                                "too few. The untaught model stands in for it.",
                                                count, title));
            return {};
        }
        if (lesson_.isPresentAServer) { // no picture is sent for this
            return scored(title, mapped(result_.heldOut, [&](std::size_t place) {
                              return lesson_.corrected[place].answered.value();
                          }));
        }
        return attemptOf(lesson_.present);
    }

    Attempt attemptOf(const WriterChoice& writer) {
        return scored(writerTitle(workspace_, writer), captionsBy(workspace_, writer, result_.heldOut, job_));
    }

    std::vector<std::string> captionsBy(const Workspace& workspace, const WriterChoice& writer,
                                        const Places& places, const Job& job) const {
        const Domain pictures{.items = mapped(places, [&](std::size_t place) { return originals_[place]; })};
        return mapped(
            openWriter(workspace, writer, job)->caption(pictures, firstIndices(places.size()), job),
            [](const std::optional<GeneratedCaption>& caption) { return caption ? caption->text : ""; });
    }

    Attempt scored(std::string name, std::vector<std::string> captions) {
        Attempt attempt{std::move(name), std::move(captions)};
        const auto count = static_cast<double>(attempt.captions.size());
        for (std::size_t turn = 0; turn < attempt.captions.size(); ++turn) {
            const std::size_t place = result_.heldOut[turn];
            const auto [cider, agreement] = agreement_.of(attempt.captions[turn], place);
            attempt.agreements.push_back(agreement);
            attempt.agreement += agreement / count;
            attempt.cider += cider / count;
            attempt.changed +=
                changedShare(attempt.captions[turn], lesson_.corrected[place].captions.front().text) / count;
        }
        return attempt;
    }

    /// Returns the name of the run.
    std::string trainWithout(const Learner& learner, const Places& fold) {
        const Job quiet{job_.stop};
        const Places taught = filtered(firstIndices(lesson_.corrected.size()),
                                       [&](std::size_t place) { return !contains(fold, place); });
        const std::string domain = freeName("fold", trials_.domainNames());
        addLessonDomain(trials_, domain,
                        learner.spread > 0
                            ? spreader_->spread(lesson_, taught, learner.spread)
                            : mapped(taught, [&](std::size_t place) { return lesson_.corrected[place]; }),
                        false, quiet);
        std::string run = freeName("fold", runNames(trials_));
        train(trials_, run, learner.settings(trials_, lesson_, domain, taught.size()), quiet);
        job_.throwIfStopped();
        return run;
    }

    void validate(const Learner& learner, std::size_t mostFolds) {
        const Places& heldOut = result_.heldOut;
        const std::size_t folds = foldCount(mostFolds, heldOut.size(), lesson_.corrected.size());
        std::vector<std::string> captions;
        for (std::size_t number = 0; number < folds; ++number) {
            job_.advance("Trying " + learner.name(), static_cast<std::int64_t>(number),
                         static_cast<std::int64_t>(folds));
            const std::size_t first = number * heldOut.size() / folds;
            const auto part =
                std::span(heldOut).subspan(first, (number + 1) * heldOut.size() / folds - first);
            const Places fold(part.begin(), part.end());
            const WriterChoice writer{.run = trainWithout(learner, fold), .style = lesson_.present.style};
            append(captions, captionsBy(trials_, writer, fold, {job_.stop}));
        }
        result_.learners.push_back(learner);
        result_.attempts.push_back(scored(learner.name(), std::move(captions)));
    }

    void choose(bool favoursNearest) {
        const std::vector<Attempt>& attempts = result_.attempts;
        result_.best = std::ranges::max_element(attempts, {}, &Attempt::merit) - attempts.begin();
        if (favoursNearest && attempts.front().agreement > result_.before.agreement &&
            !isClearlyBetter(result_.after(), attempts.front())) {
            result_.best = 0;
        }
    }

    const Workspace& workspace_;
    Workspace trials_;
    Lesson lesson_;
    std::vector<Item> originals_ =
        mapped(lesson_.corrected, &LessonPicture::item); ///< a prompt may name them
    const Job& job_;
    Agreement agreement_;
    std::optional<Spreader> spreader_;
    LearnerComparison result_;
};

} // namespace

std::string Learner::name() const {
    if (kind == Kind::Nearest) {
        return "the nearest caption";
    }
    return std::string(kind == Kind::Gentle ? "gentle" : "thorough") + " fine-tuning" +
           (spread > 0 ? " with spread captions" : "");
}

Settings Learner::settings(const Workspace& workspace, const Lesson& lesson, const std::string& domain,
                           std::size_t pictures) const {
    if (kind == Kind::Nearest) {
        return overlaid(lesson.chosen, {{"method", "nearest"}, {"target", domain}, {"from", ""}});
    }
    Settings own{{"from", lesson.untaught.run},
                 {"finetune.unpaired", false},
                 {"vocabulary.min_count", 1},
                 {"train.captions_per_image", 1},
                 {"validation.select", "last"}};
    if (lesson.untaught.run.empty()) {
        own["model"] = "vlm";
        std::ranges::copy_if(lesson.untaught.settings, std::inserter(own, own.end()),
                             [](const auto& entry) { return entry.first.starts_with("vlm."); });
    }
    own = overlaid(overlaid(own, lesson.chosen), {{"method", "finetune"}, {"target", domain}});
    const Experiment experiment = draftExperiment(workspace, own);
    if (!experiment.plan.languageModel.empty()) {
        constexpr double keptShare = 0.8;
        own.try_emplace(adapterShareSetting, keptShare);
    }
    const std::int64_t force = kind == Kind::Thorough ? 2 : 1;
    own.try_emplace("finetune.rate",
                    static_cast<double>(force) * std::get<double>(experiment.settings.at("finetune.rate")));
    // A run's usual length would pass over a few corrections hundreds of times, and learn them by heart.
    constexpr std::int64_t fewestSteps = 20;
    const std::int64_t passes = 4 * force;
    const auto number = [&](const char* key) { return std::get<std::int64_t>(experiment.settings.at(key)); };
    const std::int64_t steps =
        std::max(fewestSteps, passes * static_cast<std::int64_t>(pictures) / number("train.images"));
    own.try_emplace("train.steps",
                    number("train.steps") > 0 ? std::min(number("train.steps"), steps) : steps);
    return own;
}

LearnerComparison compareLearners(const Workspace& workspace, const Lesson& lesson, const Job& job) {
    const fs::path scratch = workspace.cacheFolder() / "teaching";
    const FileLock turn = FileLock::await(scratch.native() + ".lock", "Waiting for another fine-tuning", job);
    fs::remove_all(scratch); // of one that was killed
    Rollback cleaning;
    cleaning.add([&] { fs::remove_all(scratch); });
    return CrossValidation(workspace, lesson, scratch, job).run();
}

std::optional<double> secondsToTeach(const Workspace& workspace, const Lesson& lesson) {
    constexpr double stepsToEncode = 0.2; // a picture for the captioner
    constexpr double stepsToEmbed = 0.04; // it in the joint space
    constexpr double stepsToCaption = 0.1;
    const auto estimate = [&](Learner::Kind kind, std::size_t pictures) {
        const Settings chosen = Learner{kind}.settings(workspace, lesson, "", pictures);
        return estimateTraining(workspace, draftExperiment(workspace, chosen).settings, pictures);
    };
    const std::size_t all = lesson.corrected.size();
    const TimeEstimate last = estimate(Learner::Kind::Thorough, all);
    if (!last.seconds) {
        return {};
    }
    const std::size_t heldOut = heldOutOf(lesson).size();
    const std::size_t folds = foldCount(foldsOfTuning, heldOut, all);
    const std::size_t known = all + lesson.others.size();
    double steps = static_cast<double>(last.steps) +
                   stepsToEncode * static_cast<double>(std::min(all * (1 + spreadOfTuning), known)) +
                   stepsToEmbed * static_cast<double>(all >= fewestToJudgeBy ? known : 0) +
                   stepsToCaption * static_cast<double>((2 + tunings.size()) * heldOut);
    const std::size_t inEachFold = all - heldOut / folds;
    for (const Learner::Kind kind : tunings) {
        steps += static_cast<double>(folds) * static_cast<double>(estimate(kind, inEachFold).steps);
    }
    return steps * *last.seconds / static_cast<double>(last.steps);
}

std::vector<Download> downloadsToTeach(const Workspace& workspace, const Lesson& lesson, const Job& job) {
    NeededModels needed =
        modelsNeededBy(draftExperiment(workspace, Learner().settings(workspace, lesson, "", 0)).settings);
    if (lesson.corrected.size() >= fewestToJudgeBy) {
        needed.jointSpaceOf = workspaceEncoders(workspace).image;
    }
    try {
        return pendingDownloads(workspace, needed, job);
    } catch (const std::runtime_error&) {
        job.throwIfStopped();
        return {};
    }
}

} // namespace crosscap
