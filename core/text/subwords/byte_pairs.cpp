// Sennrich et al., "Neural Machine Translation of Rare Words with Subword Units", ACL 2016, over bytes.
#include "text/subwords/byte_pairs.h"

#include "support/strings.h"
#include "text/characters.h"
#include "text/subwords/piece_models.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>

namespace crosscap {
namespace {

/// Finds the words within which pieces are merged.
class WordPattern {
public:
    explicit WordPattern(std::string_view pattern) {
        int error = 0;
        PCRE2_SIZE place = 0;
        code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                  PCRE2_UTF | PCRE2_UCP, &error, &place, nullptr),
                    pcre2_code_free);
        if (!code_) {
            throw std::logic_error("PCRE2 lacks Unicode support");
        }
    }

    /// `text` is valid UTF-8.
    std::vector<std::string_view> wordsOf(std::string_view text) const {
        const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
            pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
        const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
        std::vector<std::string_view> words;
        for (std::size_t at = 0; pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                             text.size(), at, PCRE2_NO_UTF_CHECK, match.get(), nullptr) >= 0;
             at = ends[1]) {
            words.push_back(text.substr(ends[0], ends[1] - ends[0]));
        }
        return words;
    }

private:
    std::shared_ptr<pcre2_code> code_;
};

/// How a vocabulary writes each byte: as itself if that is a visible Latin-1 character, else from U+0100 on.
std::array<std::string, 256> byteLetters() {
    std::array<std::string, 256> letters;
    char32_t spare = 256;
    for (char32_t byte = 0; byte < 256; ++byte) {
        const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        appendCharacter(letters[byte], visible ? byte : spare++);
    }
    return letters;
}

class BytePairs {
public:
    /// A merge is "LEFT RIGHT" or a list of the two.
    BytePairs(const Json& vocabulary, const Json& merges, fs::path file)
        : ids_(vocabulary), file_(std::move(file)) {
        for (const Json& merge : merges) {
            const std::string text = merge.is_array() ? joined(merge.get<std::vector<std::string>>(), " ")
                                                      : merge.get<std::string>();
            ranks_.try_emplace(text, ranks_.size());
        }
    }

    std::int64_t idOf(const std::string& piece) const {
        const auto found = ids_.find(piece);
        if (found == ids_.end()) {
            throw InputError(file_, "lacks the token " + piece);
        }
        return found->second;
    }

    void cut(std::string_view word, std::string_view endOfWord, TokenIds& tokens) const {
        static const std::array<std::string, 256> letters = byteLetters();
        // Merging takes the square of a word's length, and no model reads this far into one.
        constexpr std::size_t longestWord = 1024;
        std::vector<std::string> pieces;
        for (const unsigned char byte : word.substr(0, longestWord)) {
            pieces.push_back(letters[byte]);
        }
        pieces.back() += endOfWord;
        while (const std::optional<std::size_t> left = firstMerge(pieces)) {
            pieces[*left] += pieces[*left + 1];
            pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(*left) + 1);
        }
        for (const std::string& piece : pieces) {
            tokens.push_back(idOf(piece));
        }
    }

private:
    /// The left piece of the pair that was learned first.
    std::optional<std::size_t> firstMerge(const std::vector<std::string>& pieces) const {
        std::optional<std::size_t> best;
        std::size_t bestRank = ranks_.size();
        for (std::size_t left = 0; left + 1 < pieces.size(); ++left) {
            if (const auto rank = ranks_.find(pieces[left] + ' ' + pieces[left + 1]);
                rank != ranks_.end() && rank->second < bestRank) {
                best = left;
                bestRank = rank->second;
            }
        }
        return best;
    }

    std::unordered_map<std::string, std::int64_t> ids_;
    std::unordered_map<std::string, std::size_t> ranks_;
    fs::path file_;
};

BytePairs readPairs(const fs::path& vocabulary, const fs::path& merges) {
    const Json stored = readJsonFile(vocabulary);
    if (merges.empty()) {
        return {stored.at("model").at("vocab"), stored.at("model").at("merges"), vocabulary};
    }
    const std::string text = readFile(merges);
    std::vector<std::string_view> lines = splitAt(text, '\n');
    std::erase_if(lines, [](std::string_view line) { return line.starts_with("#version"); });
    return {stored, lines, vocabulary};
}

} // namespace

Subwords readClipBytePairs(const fs::path& vocabulary, const fs::path& merges) {
    const auto pairs = std::make_shared<const BytePairs>(readPairs(vocabulary, merges));
    const Normalizer compose = readNormalizer({{"type", "NFC"}}, vocabulary);
    const WordPattern pattern(R"('s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+)");
    return {pairs->idOf("<|startoftext|>"), pairs->idOf("<|endoftext|>"), [=](std::string_view text) {
                const std::string normal = lowerEachCharacter(compose(text));
                TokenIds tokens;
                for (const std::string_view word : pattern.wordsOf(normal)) {
                    pairs->cut(word, "</w>", tokens);
                }
                return tokens;
            }};
}

} // namespace crosscap
