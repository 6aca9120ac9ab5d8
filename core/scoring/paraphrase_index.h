#pragma once

#include "support/files.h"
#include "support/job.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace crosscap {

/// Meteor's paraphrase table as a hash table in a mapped file, so that opening it parses nothing.
class ParaphraseIndex {
public:
    using PhraseId = std::uint32_t;

    /// Opens the table's index in the user's cache folder, building it first if it is missing or damaged.
    /// The table may be gzipped. Throws InputError if it is no paraphrase table.
    ParaphraseIndex(const fs::path& table, const Job& job);
    ParaphraseIndex(const ParaphraseIndex&) = delete;
    ParaphraseIndex& operator=(const ParaphraseIndex&) = delete;

    /// The key of a phrase, from that of all but its last word (0 for none) and that word's hash64.
    static std::uint64_t extendedKey(std::uint64_t key, std::uint64_t word);

    /// Nothing if no phrase of the table starts with these words.
    std::optional<PhraseId> find(std::uint64_t key) const;

    /// In the table's order, which decides between alignments that are equally good.
    std::span<const PhraseId> paraphrases(PhraseId phrase) const {
        return paraphrases_.subspan(starts_[phrase], starts_[phrase + 1] - starts_[phrase]);
    }

private:
    /// False unless `bytes` is a whole index.
    bool adopt(std::string_view bytes);

    std::optional<MappedFile> mapped_;
    std::string built_;                     ///< in place of `mapped_` for the process that built the index
    std::span<const std::uint64_t> keys_;   ///< by PhraseId; 0 marks a free place
    std::span<const std::uint32_t> starts_; ///< by PhraseId, into `paraphrases_`
    std::span<const PhraseId> paraphrases_;
};

} // namespace crosscap
