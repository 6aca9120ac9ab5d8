#include "review/teaching/lesson.h"

#include "data/splits.h"
#include "inference/prompt_variables.h"
#include "review/caption_files.h"
#include "review/likeness.h"
#include "review/review_writing.h"
#include "support/strings.h"
#include "text/tokenizer.h"
#include "training/experiment.h"
#include "training/run_inputs.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

constexpr std::size_t fewestPictures = 3;

LessonPicture pictureOf(const CaptionList& list, std::size_t item) {
    LessonPicture picture{list.pictures->items[item], list.contents->at(item)};
    picture.item.captions.clear();
    picture.item.split.reset();
    return picture;
}

/// By item.
std::map<std::size_t, LessonPicture> correctedIn(const CaptionList& list) {
    std::map<std::size_t, LessonPicture> corrected;
    for (const ListedCaption& caption : list.captions) {
        if (caption.isReviewed() && !caption.marks.rejected && !tokenize(caption.text).empty() &&
            !list.contents->at(caption.item).empty()) {
            corrected.try_emplace(caption.item, pictureOf(list, caption.item))
                .first->second.captions.push_back({caption.text, caption.origin, caption.writer});
        }
    }
    return corrected;
}

void addOwnPart(Lesson& lesson, const Workspace& workspace, const Review& review) {
    const CaptionList list = review.list();
    const std::vector<std::size_t> learnable = learnableItems(workspace, list);
    std::map<std::size_t, LessonPicture> corrected = correctedIn(list);
    for (std::size_t entry = 0; lesson.isPresentAServer && entry < review.size(); ++entry) {
        for (const Candidate& candidate : review.candidates(entry)) {
            if (const auto own = corrected.find(review.itemIndex(entry));
                own != corrected.end() && candidate.kind == Candidate::Kind::Model &&
                candidate.taken.writer == writerTitle(workspace, lesson.present)) {
                own->second.answered = candidate.taken.text;
            }
        }
    }
    for (const std::size_t item : drawnItems(*list.pictures, learnable, mostComparedPictures)) {
        if (!corrected.contains(item) && !list.contents->at(item).empty()) {
            lesson.others.push_back(pictureOf(list, item));
        }
    }
    const std::vector<std::size_t> validation =
        splitDomain(*list.pictures, readOptions<SplitOptions>(workspace.defaults(allSettings()))).val;
    for (auto& [item, picture] : corrected) {
        const bool isLearnable = std::ranges::binary_search(learnable, item);
        if (list.isDataSet) {
            picture.item.split = isLearnable                  ? Split::Train
                                 : contains(validation, item) ? Split::Val
                                                              : Split::Test;
        }
        (isLearnable ? lesson.corrected : lesson.heldBack).push_back(std::move(picture));
    }
    lesson.parts.push_back({review.name(), lesson.corrected.size()});
    if (!lesson.heldBack.empty()) {
        lesson.notes.push_back(
            fmt::format("{} corrected pictures are left out, since the data set holds them out of training.",
                        lesson.heldBack.size()));
    }
}

bool areOfTwoHouses(const HouseStyle& one, const HouseStyle& other) {
    const auto differ = [](const std::string& first, const std::string& second) {
        return !first.empty() && !second.empty() && first != second;
    };
    return differ(one.start, other.start) || differ(one.end, other.end);
}

void addOtherFolders(Lesson& lesson, const Workspace& workspace, const std::vector<std::string>& without,
                     const Job& job) {
    std::set<std::string> known; // a folder inside another shows the same corrections
    std::ranges::transform(lesson.corrected, std::inserter(known, known.end()), &LessonPicture::content);
    for (const auto& [name, file] : soundReviews(workspace)) {
        if (name == lesson.review || !file.domain.empty() || contains(without, name) ||
            CorrectionLog(reviewFolder(workspace, name)).read().empty()) {
            continue;
        }
        if (areOfTwoHouses(houseStyle(workspace, file.style), lesson.present.style)) {
            lesson.notes.push_back(fmt::format(
                "The corrections of '{}' are left out, since its style has another start or ending.", name));
            continue;
        }
        try {
            const std::size_t before = lesson.corrected.size();
            for (auto& [item, picture] : correctedIn(Review(workspace, name, job).list())) {
                if (known.insert(picture.content).second) {
                    lesson.corrected.push_back(std::move(picture));
                }
            }
            if (lesson.corrected.size() > before) {
                lesson.parts.push_back({name, lesson.corrected.size() - before});
            }
        } catch (const InputError& unreadable) {
            lesson.notes.push_back(
                fmt::format("The corrections of '{}' are left out. {}.", name, unreadable.what()));
        }
    }
}

WriterChoice untaughtOf(const Workspace& workspace, const WriterChoice& present) {
    WriterChoice untaught = present;
    std::set<std::string> visited;
    while (!untaught.run.empty()) {
        const std::optional<Run> run = Run::find(workspace, untaught.run);
        if (run && run->plan().trains() && run->selectedStep() && !isTaught(workspace, *run)) {
            return untaught;
        }
        const Settings settings = run && visited.insert(run->name()).second ? run->settings() : Settings();
        untaught = {.run = readOptions<ExperimentOptions>(settings).from, .style = present.style};
        for (const char* key : {"vlm.model", "vlm.prompt", "vlm.tiles"}) {
            if (untaught.run.empty() && settings.contains(key) &&
                settings.at(key) != pretrainedSettings(workspace, {}).at(key)) {
                untaught.settings[key] = settings.at(key);
            }
        }
    }
    // A prompt's variables are not filled in for training.
    std::erase_if(untaught.settings, [](const auto& entry) {
        return entry.first.starts_with("server.") || hasVariables(settingText(entry.second));
    });
    return untaught;
}

void noteWhatIsNew(Lesson& lesson, const Workspace& workspace, const Run& present) {
    std::set<std::pair<std::string, std::string>> seen;
    for (const auto& [domain, ids] : trainedImages(workspace, present)) {
        if (contains(workspace.domainNames(), domain) && workspace.isOfCorrections(domain)) {
            for (const SavedRow& row : readSavedRows(workspace.entry(domain).source.path).rows) {
                seen.emplace(row.digest.substr(0, row.digest.find('-') + 1), row.text);
            }
        }
    }
    for (LessonPicture& picture : lesson.corrected) {
        // The tables of the second release have no digests.
        picture.isNew = std::ranges::none_of(picture.captions, [&](const Correction& caption) {
            return seen.contains({pictureDigest(picture.content), caption.text}) ||
                   seen.contains({"", caption.text});
        });
    }
}

} // namespace

Lesson planLesson(const Workspace& workspace, const Review& review, const LessonChoice& choice,
                  const Job& job) {
    std::ranges::for_each(choice.without, [&](const std::string& name) { readReviewFile(workspace, name); });
    Lesson lesson{.review = review.name(),
                  .present = presentWriter(workspace, review),
                  .chosen = checkedSettings(choice.settings, allSettings())};
    const std::optional<Run> run = Run::find(workspace, lesson.present.run);
    lesson.isPresentAServer = run && run->plan().kind == RunKind::Server;
    lesson.untaught = untaughtOf(workspace, lesson.present);
    for (const auto& [key, value] : lesson.chosen) {
        if (key == "device" || key == "precision" || key == "vlm.model" || key == "vlm.prompt" ||
            key == "vlm.tiles") {
            lesson.untaught.settings[key] = value;
        }
    }
    if (!run && review.file().columns.empty()) {
        lesson.present = lesson.untaught;
    }
    const bool isDataSet = !review.file().domain.empty();
    addOwnPart(lesson, workspace, review);
    if (!isDataSet) {
        addOtherFolders(lesson, workspace, choice.without, job);
    }
    if (lesson.corrected.size() < fewestPictures) {
        throw InputError(fmt::format(
            "fine-tuning needs edited or accepted captions of at least {} {}pictures, and there are {}",
            fewestPictures, isDataSet ? "training " : "", lesson.corrected.size()));
    }
    if (run) {
        noteWhatIsNew(lesson, workspace, *run);
    }
    return lesson;
}

} // namespace crosscap
