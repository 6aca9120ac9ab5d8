#pragma once

#include "review/review.h"

namespace crosscap {

/// A picture of a lesson.
struct LessonPicture {
    Item item;                           ///< without the data's captions
    std::string content;                 ///< as pictureContents gives it
    std::vector<Correction> captions;    ///< those that a person edited or accepted
    bool isNew = true;                   ///< the present writer was not trained on them
    std::optional<std::string> answered; ///< what the present writer said, if that is a server
};

/// What fine-tuning is to learn from, and what it has to beat.
struct Lesson {
    struct Part {
        std::string review;
        std::size_t pictures = 0;
    };

    std::string review;
    std::vector<Part> parts;              ///< the reviews that `corrected` comes from, its own first
    std::vector<LessonPicture> corrected; ///< all are trained on
    std::vector<LessonPicture> heldBack;  ///< a data set's corrected validation and test pictures
    std::vector<LessonPicture> others;    ///< some of the review's pictures that nobody has corrected
    std::vector<std::string> notes;       ///< of what is left out

    WriterChoice present;
    bool isPresentAServer = false;
    /// What `present` was before any fine-tuning. Each round starts from it anew, with all corrections.
    WriterChoice untaught;
    Settings chosen; ///< over the settings of fine-tuning
};

struct LessonChoice {
    std::vector<std::string> without; ///< reviews of other folders
    Settings settings;
};

/// Gathers the review's corrections. Those of a folder are joined by those of the workspace's other folders,
/// unless their style has another start or ending. Throws InputError if there are too few.
Lesson planLesson(const Workspace& workspace, const Review& review, const LessonChoice& choice,
                  const Job& job);

} // namespace crosscap
