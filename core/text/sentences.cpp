#include "text/sentences.h"

#include "support/edit_distance.h"
#include "support/strings.h"
#include "text/characters.h"
#include "text/segmenter.h"
#include "text/tokenizer.h"

#include <re2/re2.h>

namespace crosscap {
namespace {

/// The tokenizer keeps the punctuation of other scripts as tokens.
std::vector<TokenSpan> wordSpans(std::string_view text) {
    static const RE2 letter(R"([\pL\pN])");
    return filtered(tokenSpans(text), [&](const TokenSpan& span) {
        return RE2::PartialMatch({&text[span.begin], span.end - span.begin}, letter);
    });
}

} // namespace

std::vector<std::size_t> sentenceEnds(std::string_view text) {
    static const RE2 stop(R"(([.!?]+["'”’)]*(?:\s|$)|[。！？।]+[”」』）]*))");
    const std::vector<TokenSpan> words = wordSpans(text);
    std::vector<std::size_t> ends;
    for (std::size_t word = 0; word + 1 < words.size(); ++word) {
        // An abbreviation keeps its full stop, so what lies between two words is punctuation.
        const re2::StringPiece between(&text[words[word].end], words[word + 1].begin - words[word].end);
        if (re2::StringPiece found; RE2::PartialMatch(between, stop, &found)) {
            const auto first = static_cast<std::size_t>(found.data() - text.data());
            ends.push_back(first + trimmed(text.substr(first, found.size())).size());
        }
    }
    if (!words.empty()) {
        ends.push_back(text.size());
    }
    return ends;
}

std::vector<std::string> passagesOf(std::string_view text,
                                    const std::function<bool(std::string_view)>& fits) {
    if (fits(text)) {
        return {std::string(text)};
    }
    text = trimmed(text);
    std::vector<std::size_t> spaces;
    std::vector<std::size_t> characterEnds;
    for (std::size_t end = 0; end < text.size();) {
        (nextCharacter(text, end) == ' ' ? spaces : characterEnds).push_back(end);
    }
    for (std::vector<std::size_t> cuts : {sentenceEnds(text), spaces, characterEnds}) {
        std::erase(cuts, text.size());
        if (!cuts.empty()) {
            const std::size_t middle =
                std::ranges::min(cuts, {}, [&](std::size_t cut) { return std::max(cut, text.size() - cut); });
            std::vector<std::string> passages = passagesOf(trimmed(text.substr(0, middle)), fits);
            append(passages, passagesOf(trimmed(text.substr(middle)), fits));
            return passages;
        }
    }
    return {std::string(text)};
}

std::size_t wordCount(std::string_view text) {
    if (needsSegmenting(text)) {
        return wordSpans(text).size();
    }
    return std::ranges::count_if(splitAt(text, ' '), [](std::string_view word) { return !word.empty(); });
}

double changedShare(std::string_view from, std::string_view to) {
    const Tokens before = tokenize(from);
    const Tokens after = tokenize(to);
    const std::size_t longer = std::max({before.size(), after.size(), std::size_t{1}});
    return static_cast<double>(editDistance(before, after)) / static_cast<double>(longer);
}

} // namespace crosscap
