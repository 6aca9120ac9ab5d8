#include "review/teaching/agreement.h"

#include "text/tokenizer.h"

namespace crosscap {

Agreement::Agreement(const std::vector<LessonPicture>& corrected)
    : references_(mapped(corrected,
                         [this](const LessonPicture& picture) {
                             return mapped(picture.captions,
                                           [this](const Correction& one) { return numbered(one.text); });
                         })),
      cider_(references_) {
    std::vector<std::size_t> counts(numbers_.size());
    for (const std::vector<WordIds>& own : references_) {
        for (const WordId word : std::set(own.front().begin(), own.front().end())) {
            ++counts[word];
        }
    }
    for (WordId word = 0; word < std::ssize(counts); ++word) {
        if (10 * counts[word] >= 9 * references_.size()) {
            habits_.push_back(word);
        }
    }
}

WordIds Agreement::numbered(std::string_view text) {
    return mapped(tokenize(text), [this](const std::string& word) {
        return numbers_.try_emplace(word, numbers_.size()).first->second;
    });
}

Agreement::Score Agreement::of(std::string_view caption, std::size_t place) {
    const WordIds words = numbered(caption);
    const WordIds due =
        filtered(habits_, [&](WordId word) { return contains(references_[place].front(), word); });
    const auto kept = std::ranges::count_if(due, [&](WordId word) { return contains(words, word); });
    const double cider = cider_.score(words, references_[place]);
    return {cider, due.empty() ? cider : cider * static_cast<double>(kept) / static_cast<double>(due.size())};
}

} // namespace crosscap
