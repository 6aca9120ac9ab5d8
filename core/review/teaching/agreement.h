#pragma once

#include "review/teaching/lesson.h"
#include "scoring/cider.h"

namespace crosscap {

/// How well a caption agrees with a person's: CIDEr-D among a lesson's captions, from 0 to 10. That gives no
/// weight to a word which all of them have, as they have a trigger word. So the score is multiplied by the
/// share of such words that the caption has.
class Agreement {
public:
    explicit Agreement(const std::vector<LessonPicture>& corrected);

    struct Score {
        double cider = 0;
        double agreement = 0;
    };
    /// With the corrections of the picture at that place.
    Score of(std::string_view caption, std::size_t place);

private:
    WordIds numbered(std::string_view text);

    std::unordered_map<std::string, WordId> numbers_;
    std::vector<std::vector<WordIds>> references_;
    CiderD cider_;
    WordIds habits_; ///< the words that nine in ten of the pictures' captions have
};

} // namespace crosscap
