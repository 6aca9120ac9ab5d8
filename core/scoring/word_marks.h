#pragma once

#include "text/visual_words.h"
#include "text/wordnet.h"

#include <vector>

namespace crosscap {

/// A noun, verb, adjective or number of a sentence.
struct Claim : VisualWord {
    WordClass wordClass = WordClass::Noun; ///< a number counts as an adjective
    std::vector<Synset> senses;            ///< its commonest
};

/// What a sentence says of its picture.
class Claims {
public:
    /// Throws InputError if WordNet is missing.
    explicit Claims(Tokens sentence);

    const Tokens& tokens() const { return tokens_; }
    const std::vector<Claim>& all() const { return claims_; }
    /// Whether it has that word of `other` in any inflection, or a synonym of it.
    bool supports(const Claims& other, const Claim& claim) const;

private:
    Tokens tokens_;
    std::vector<Claim> claims_;
};

/// The positions of the claims of `caption` that no reference supports. Without WordNet there are none.
std::vector<std::size_t> unsupportedWords(const Tokens& caption, const std::vector<Tokens>& references);

/// The positions outside a longest common subsequence of two captions.
struct WordDifferences {
    std::vector<std::size_t> inFirst;
    std::vector<std::size_t> inSecond;
};

WordDifferences differingWords(const Tokens& first, const Tokens& second);

} // namespace crosscap
