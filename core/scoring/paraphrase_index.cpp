#include "scoring/paraphrase_index.h"

#include "support/hash.h"
#include "support/strings.h"

#include <spdlog/spdlog.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

namespace crosscap {
namespace {

using PhraseId = ParaphraseIndex::PhraseId;

constexpr std::uint64_t formatVersion = 1;

/// Followed by the keys, the starts and the paraphrases.
struct Header {
    std::uint64_t version = formatVersion;
    std::uint64_t checksum = 0; ///< of all that follows
    std::uint64_t places = 0;   ///< a power of two
    std::uint64_t pairs = 0;
};

/// Where `key` is or would go, by linear probing.
PhraseId placeOf(std::span<const std::uint64_t> keys, std::uint64_t key) {
    std::size_t place = (key >> 32U) & (keys.size() - 1);
    while (keys[place] != key && keys[place] != 0) {
        place = (place + 1) & (keys.size() - 1);
    }
    return static_cast<PhraseId>(place);
}

/// Collects the table's entries and lays them out as an index.
class IndexBuilder {
public:
    /// Adds the phrase and each beginning of it. Returns its key, or 0 if it has no words.
    std::uint64_t addPhrase(std::string_view words) {
        std::uint64_t key = 0;
        for (std::size_t begin = 0; begin < words.size();) {
            const std::size_t end = std::min(words.find(' ', begin), words.size());
            if (end > begin) {
                key = ParaphraseIndex::extendedKey(key, hash64(words.substr(begin, end - begin)));
                addKey(key);
            }
            begin = end + 1;
        }
        return key;
    }

    void addPair(std::uint64_t phrase, std::uint64_t paraphrase) { pairs_.emplace_back(phrase, paraphrase); }
    std::size_t pairCount() const { return pairs_.size(); }

    std::string bytes() const {
        std::vector<std::uint32_t> starts(keys_.size() + 1);
        for (const auto& pair : pairs_) {
            ++starts[placeOf(keys_, pair.first) + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<std::uint32_t> ends = starts;
        std::vector<PhraseId> paraphrases(pairs_.size());
        for (const auto& [phrase, paraphrase] : pairs_) {
            paraphrases[ends[placeOf(keys_, phrase)]++] = placeOf(keys_, paraphrase);
        }

        std::string bytes(sizeof(Header), '\0');
        const auto append = [&](const auto& values) {
            bytes.append(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
        };
        append(keys_);
        append(starts);
        append(paraphrases);
        const Header header{.checksum = hash64(std::string_view(bytes).substr(sizeof(Header))),
                            .places = keys_.size(),
                            .pairs = pairs_.size()};
        std::memcpy(bytes.data(), &header, sizeof header);
        return bytes;
    }

private:
    void addKey(std::uint64_t key) {
        std::uint64_t& place = keys_[placeOf(keys_, key)];
        if (place == key) {
            return;
        }
        place = key;
        if (++used_ * 3 > keys_.size() * 2) {
            std::vector<std::uint64_t> larger(keys_.size() * 2);
            for (const std::uint64_t old : keys_) {
                larger[placeOf(larger, old)] = old;
            }
            keys_ = std::move(larger);
        }
    }

    std::vector<std::uint64_t> keys_ = std::vector<std::uint64_t>(16);
    std::size_t used_ = 0;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> pairs_;
};

/// The lines of a table, gzipped or not.
class TableLines {
public:
    explicit TableLines(const fs::path& table) : table_(table), file_(gzopen(table.c_str(), "rb"), gzclose) {
        if (!file_) {
            throw InputError(table, "cannot be opened");
        }
        gzbuffer(file_.get(), 1U << 18U);
    }

    /// Valid until the next call. Nothing at the end.
    std::optional<std::string_view> next() {
        if (gzgets(file_.get(), buffer_.data(), static_cast<int>(buffer_.size())) == nullptr) {
            int status = Z_OK;
            gzerror(file_.get(), &status);
            if (status != Z_OK) {
                throw InputError(table_, "is cut short or damaged: it cannot be decompressed");
            }
            return std::nullopt;
        }
        std::string_view line(buffer_.data(), buffer_.find('\0'));
        if (++number_ == 1 && line.starts_with("\xef\xbb\xbf")) {
            line.remove_prefix(3);
        }
        if (line.size() + 1 == buffer_.size()) {
            refuse("the line is too long");
        }
        return trimmed(line);
    }

    std::int64_t bytesRead() const { return gzoffset(file_.get()); }

    [[noreturn]] void refuse(const std::string& cause) const {
        throw InputError(table_, std::max<std::size_t>(number_, 1),
                         cause +
                             ". Meteor's paraphrase table (paraphrase-en.gz) is UTF-8 text with three lines "
                             "for each entry: a probability, a phrase and its paraphrase");
    }

private:
    fs::path table_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    std::string buffer_ = std::string(4096, '\0');
    std::size_t number_ = 0;
};

std::string buildIndex(const fs::path& table, std::int64_t tableSize, const Job& job) {
    // Meteor's own table has 5,274,084.
    constexpr std::size_t mostPairs = 50'000'000;
    TableLines lines(table);
    IndexBuilder builder;
    const auto nextPhrase = [&] {
        const std::uint64_t key = builder.addPhrase(lines.next().value_or(""));
        if (key == 0) {
            lines.refuse("an entry lacks a phrase");
        }
        return key;
    };
    while (const std::optional<std::string_view> probability = lines.next()) {
        if (probability->empty()) {
            continue;
        }
        if (!parseReal(*probability)) {
            lines.refuse("this is not a probability");
        }
        if (builder.pairCount() % 65536 == 0) {
            job.advance("Indexing the paraphrase table", lines.bytesRead(), tableSize);
        }
        if (builder.pairCount() == mostPairs) {
            lines.refuse("there are more than " + std::to_string(mostPairs) + " entries");
        }
        const std::uint64_t phrase = nextPhrase();
        builder.addPair(phrase, nextPhrase());
    }
    if (builder.pairCount() == 0) {
        lines.refuse("there are no entries");
    }
    return builder.bytes();
}

template <class Value>
std::span<const Value> take(std::string_view& bytes, std::size_t count) {
    const std::span values(reinterpret_cast<const Value*>(bytes.data()), count);
    bytes.remove_prefix(values.size_bytes());
    return values;
}

} // namespace

ParaphraseIndex::ParaphraseIndex(const fs::path& table, const Job& job) {
    const MappedFile source(table);
    // Named after its format too, so that two versions of the program can share a cache.
    const fs::path file = userCacheFolder() / "paraphrases" /
                          (digest(source.bytes()) + "-v" + std::to_string(formatVersion) + ".index");
    try {
        if (adopt(mapped_.emplace(file).bytes())) {
            return;
        }
    } catch (const InputError& error) {
        spdlog::debug("No paraphrase index yet: {}", error.what());
    }
    mapped_.reset();
    built_ = buildIndex(table, static_cast<std::int64_t>(source.bytes().size()), job);
    adopt(built_);
    try {
        writeFileAtomically(file, built_);
    } catch (const std::runtime_error& error) {
        spdlog::warn("The paraphrase index cannot be saved, and will be built again next time: {}",
                     error.what());
    }
}

bool ParaphraseIndex::adopt(std::string_view bytes) {
    if (bytes.size() < sizeof(Header)) {
        return false;
    }
    const Header header = take<Header>(bytes, 1).front();
    if (header.version != formatVersion || !std::has_single_bit(header.places) ||
        std::max(header.places, header.pairs) > bytes.size() ||
        bytes.size() !=
            header.places * sizeof(std::uint64_t) + (header.places + 1 + header.pairs) * sizeof(PhraseId) ||
        header.checksum != hash64(bytes)) {
        return false;
    }
    keys_ = take<std::uint64_t>(bytes, header.places);
    starts_ = take<std::uint32_t>(bytes, header.places + 1);
    paraphrases_ = take<PhraseId>(bytes, header.pairs);
    return true;
}

std::uint64_t ParaphraseIndex::extendedKey(std::uint64_t key, std::uint64_t word) {
    // The word is a good hash already; the key is scrambled so that order counts. Never 0.
    return (std::rotl(key * 0x9e3779b97f4a7c15U, 29) ^ word) | 1U;
}

std::optional<PhraseId> ParaphraseIndex::find(std::uint64_t key) const {
    const PhraseId place = placeOf(keys_, key);
    return keys_[place] == key ? std::optional(place) : std::nullopt;
}

} // namespace crosscap
