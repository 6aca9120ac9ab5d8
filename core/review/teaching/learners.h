#pragma once

#include "review/teaching/lesson.h"
#include "training/pretrained_models.h"

namespace crosscap {

/// A way to learn from corrections.
struct Learner {
    enum class Kind {
        Nearest,
        Gentle,   ///< a short fine-tuning, which takes over a manner
        Thorough, ///< a longer and faster one, which also learns new words
    };

    Kind kind = Kind::Gentle;
    std::size_t spread = 0; ///< how many uncorrected pictures may take each caption

    std::string name() const;
    /// As train() takes them, for a domain of this lesson that has so many corrected pictures.
    Settings settings(const Workspace& workspace, const Lesson& lesson, const std::string& domain,
                      std::size_t pictures) const;
};

/// What a writer said of the pictures that were held out.
struct Attempt {
    std::string name;
    std::vector<std::string> captions;
    std::vector<double> agreements; ///< of each of them, as Agreement gives it
    double agreement = 0;           ///< their mean
    double cider = 0;               ///< the same, whether or not they have a trigger word
    double changed = 0;             ///< the mean share of words that a person would have to change

    /// Higher for a better one.
    std::pair<double, double> merit() const { return {agreement, -changed}; }
};

struct LearnerComparison {
    std::vector<std::size_t> heldOut; ///< places among Lesson::corrected
    /// Of the present writer, or of the untaught one if too few corrections are new to the present.
    Attempt before;
    std::vector<Learner> learners;
    std::vector<Attempt>
        attempts; ///< of each learner, which was never trained on the picture that it captions
    std::size_t best = 0;
    std::vector<std::string> notes;

    const Attempt& after() const { return attempts[best]; }
    bool isBetter() const { return after().merit() > before.merit(); }
};

/// By cross-validation on the corrections. It leaves nothing in the workspace but features.
LearnerComparison compareLearners(const Workspace& workspace, const Lesson& lesson, const Job& job);

/// Roughly, for that and for the training after it, with no features cached. Nothing if there is nothing to
/// go by.
std::optional<double> secondsToTeach(const Workspace& workspace, const Lesson& lesson);
/// The models that they would fetch. None if the hub cannot be asked.
std::vector<Download> downloadsToTeach(const Workspace& workspace, const Lesson& lesson, const Job& job);

} // namespace crosscap
