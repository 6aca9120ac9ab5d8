#pragma once

#include "text/pieces.h"

namespace crosscap {

/// A word of a caption, as tokenize() gives it, and the tokens that spell it.
struct SpelledWord {
    std::string word;
    std::size_t first = 0;
    std::size_t last = 0; ///< one past them; words without a space between them may share a token
};

/// Between text, a captioner's tokens and the words on which rewards, critics and detectors work. Without
/// pieces, the tokens are the words. It refers to what it is made of.
class TextCodec {
public:
    TextCodec(const Vocabulary& vocabulary, const Pieces* pieces)
        : vocabulary_(&vocabulary), pieces_(pieces) {}

    const Vocabulary& vocabulary() const { return *vocabulary_; }
    /// Null if the tokens are words.
    const Pieces* pieces() const { return pieces_; }

    /// With the end token, unless the caption is cut to `maxWords`.
    WordIds tokens(std::string_view caption, std::size_t maxWords) const;
    /// Of the tokens before the first end token or padding, on one line.
    std::string text(const WordIds& tokens) const;
    std::vector<SpelledWord> spelledWords(const WordIds& tokens) const;

    /// Ids of the vocabulary, with the end token if `tokens` has it.
    WordIds words(const WordIds& tokens) const;
    /// The other way.
    WordIds spell(const WordIds& words) const;

private:
    const Vocabulary* vocabulary_;
    const Pieces* pieces_;
};

} // namespace crosscap
