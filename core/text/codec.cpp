#include "text/codec.h"

#include "support/strings.h"
#include "text/characters.h"
#include "text/written_text.h"

#include <algorithm>

namespace crosscap {
namespace {

struct SpelledBytes {
    std::string bytes;
    std::vector<std::size_t> ends; ///< of each token's
};

SpelledBytes spellingOf(const WordIds& tokens, const Pieces& pieces) {
    SpelledBytes spelling;
    for (const WordId token : tokens) {
        if (token == Vocabulary::end || token == Vocabulary::pad) {
            break;
        }
        spelling.bytes += token >= Vocabulary::firstWord ? pieces.bytes(token) : "";
        spelling.ends.push_back(spelling.bytes.size());
    }
    std::ranges::replace_if(
        spelling.bytes, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return spelling;
}

} // namespace

WordIds TextCodec::tokens(std::string_view caption, std::size_t maxWords) const {
    if (pieces_ == nullptr) {
        return vocabulary_->encode(tokenize(caption), maxWords);
    }
    const std::vector<TokenSpan> spans = tokenSpans(caption);
    const bool whole = spans.size() <= maxWords;
    // After a space, the first word has the tokens that it has elsewhere. Some models answer without one.
    WordIds ids =
        pieces_->split((pieces_->spaceFirst() ? " " : "") +
                       std::string(trimmed(whole ? caption : caption.substr(0, spans[maxWords].begin))));
    if (whole) {
        ids.push_back(Vocabulary::end);
    }
    return ids;
}

std::string TextCodec::text(const WordIds& tokens) const {
    return pieces_ == nullptr ? writtenText(vocabulary_->decode(tokens))
                              : wellFormed(trimmed(spellingOf(tokens, *pieces_).bytes));
}

std::vector<SpelledWord> TextCodec::spelledWords(const WordIds& tokens) const {
    std::vector<SpelledWord> spelled;
    if (pieces_ == nullptr) {
        for (std::string& word : vocabulary_->decode(tokens)) {
            spelled.push_back({std::move(word), spelled.size(), spelled.size() + 1});
        }
        return spelled;
    }
    const SpelledBytes spelling = spellingOf(tokens, *pieces_);
    const auto tokenAt = [&](std::size_t byte) {
        return static_cast<std::size_t>(std::ranges::upper_bound(spelling.ends, byte) -
                                        spelling.ends.begin());
    };
    const std::vector<TokenSpan> spans = tokenSpans(spelling.bytes);
    for (std::string& word : tokenize(spelling.bytes)) {
        const auto [begin, end] = spans[spelled.size()];
        const bool afterSpace = begin > 0 && spelling.bytes[begin - 1] == ' ';
        spelled.push_back({std::move(word), tokenAt(afterSpace ? begin - 1 : begin), tokenAt(end - 1) + 1});
    }
    return spelled;
}

WordIds TextCodec::words(const WordIds& tokens) const {
    if (pieces_ == nullptr) {
        return tokens;
    }
    const Tokens said = tokenize(spellingOf(tokens, *pieces_).bytes);
    WordIds ids = vocabulary_->encode(said, said.size());
    // Without any word it keeps its end, since nothing reads an empty sentence.
    if (!said.empty() && !contains(tokens, Vocabulary::end)) {
        ids.pop_back();
    }
    return ids;
}

WordIds TextCodec::spell(const WordIds& words) const {
    if (pieces_ == nullptr) {
        return words;
    }
    WordIds ids;
    for (const WordId word : words) {
        append(ids, word == Vocabulary::end ? WordIds{word} : pieces_->split(' ' + vocabulary_->word(word)));
    }
    return ids;
}

} // namespace crosscap
