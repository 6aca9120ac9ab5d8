#pragma once

#include "text/subwords/byte_pairs.h"

#include <map>

// The subwords of a captioner that trains from scratch. A piece is text as it is written, and one that begins
// a word begins with a space.
namespace crosscap {

/// How often each stretch between spaces occurs in some texts, with its case and its punctuation.
class WrittenWords {
public:
    /// With `times` 0, only the text's characters become sayable.
    void add(std::string_view text, std::int64_t times);

    const std::map<std::string, std::int64_t>& counts() const { return counts_; }

private:
    std::map<std::string, std::int64_t> counts_;
};

/// `known`, followed by what else it takes to spell all of `words`: their characters, and the longer pieces
/// that are used at least `minCount` times. SentencePiece's byte-pair encoding proposes those.
std::vector<std::string> grownPieces(std::vector<std::string> known, const WrittenWords& words,
                                     std::int64_t minCount);

/// Cuts text into the fewest of `pieces`. It leaves out a character that none of them spells.
BytePieces splitterOf(const std::vector<std::string>& pieces);

} // namespace crosscap
