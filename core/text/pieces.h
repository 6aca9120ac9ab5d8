#pragma once

#include "text/subwords/byte_pairs.h"
#include "text/vocabulary.h"

namespace crosscap {

/// Subwords, numbered as a captioner numbers them: Vocabulary's four special ids, then the
/// pieces of text, then a language model's markers, which a captioner may read but never says.
class Pieces {
public:
    explicit Pieces(BytePieces model);

    /// The ids below the markers.
    std::int64_t sayable() const { return sayable_; }
    /// The model's own id of each token from Vocabulary::firstWord on.
    const TokenIds& modelIds() const { return modelIds_; }

    /// Never gives a marker, whatever the text spells.
    WordIds split(std::string_view text) const;
    std::optional<WordId> findMarker(const std::string& name) const;
    /// Throws InputError if the model has none of that name.
    WordId marker(const std::string& name) const;
    /// The markers with which every text begins.
    WordIds opening() const;
    /// Whether a caption's first word comes after a space.
    bool spaceFirst() const { return model_.spaceFirst; }

    /// Of a token from Vocabulary::firstWord on. It may hold part of a character.
    const std::string& bytes(WordId token) const;
    /// Whether it begins a word after a space.
    bool startsWord(WordId token) const;

private:
    BytePieces model_;
    TokenIds modelIds_;
    WordIds ownIds_; ///< by the model's id
    std::int64_t sayable_ = 0;
};

} // namespace crosscap
