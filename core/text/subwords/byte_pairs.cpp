// Sennrich et al., "Neural Machine Translation of Rare Words with Subword Units", ACL 2016, over bytes.
#include "text/subwords/byte_pairs.h"

#include "support/strings.h"
#include "text/characters.h"
#include "text/subwords/added_tokens.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>
#include <span>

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
            throw InputError("a tokenizer splits words by a pattern that cannot be read: " +
                             std::string(pattern));
        }
    }

    /// `text` is valid UTF-8.
    std::vector<std::string_view> wordsOf(std::string_view text) const {
        const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
            pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
        const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
        std::vector<std::string_view> words;
        for (std::size_t at = 0;
             pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), at,
                         PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, match.get(), nullptr) >= 0;
             at = ends[1]) {
            words.push_back(text.substr(ends[0], ends[1] - ends[0]));
        }
        return words;
    }

    /// The matches, and what lies between them.
    std::vector<std::string_view> partsOf(std::string_view text) const {
        std::vector<std::string_view> parts;
        const char* done = text.data();
        for (const std::string_view match : wordsOf(text)) {
            parts.emplace_back(done, match.data());
            parts.push_back(match);
            done = match.data() + match.size();
        }
        parts.emplace_back(done, text.data() + text.size());
        return parts;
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

/// Merging takes the square of a word's length.
constexpr std::size_t longestMerged = 1024;

class BytePairs {
public:
    /// A merge is "LEFT RIGHT" or a list of the two.
    BytePairs(const Json& vocabulary, const Json& merges, fs::path file)
        : ids_(vocabulary), file_(std::move(file)) {
        for (const Json& merge : merges) {
            const std::string text = merge.is_array() ? joined(merge.get<std::vector<std::string>>(), " ")
                                                      : merge.get<std::string>();
            if (const std::size_t space = text.find(' '); space != std::string::npos) {
                const std::string left = text.substr(0, space);
                const std::string right = text.substr(space + 1);
                merges_.try_emplace(keyOf(idOf(left), idOf(right)),
                                    Merge{merges_.size(), idOf(left + right)});
            }
        }
    }

    const std::unordered_map<std::string, std::int64_t>& ids() const { return ids_; }

    std::int64_t idOf(const std::string& piece) const {
        const auto found = ids_.find(piece);
        if (found == ids_.end()) {
            throw InputError(file_, "lacks the token " + piece);
        }
        return found->second;
    }

    /// Its id, if the vocabulary has the whole word.
    std::optional<std::int64_t> findWord(std::string_view word) const {
        std::string piece;
        std::ranges::for_each(word, [&](unsigned char byte) { piece += letters()[byte]; });
        const auto found = ids_.find(piece);
        return found == ids_.end() ? std::nullopt : std::optional(found->second);
    }

    /// A byte that the vocabulary lacks is left out, as transformers leaves it.
    void cut(std::string_view word, const std::string& endOfWord, TokenIds& tokens) const {
        TokenIds pieces;
        for (std::size_t place = 0; place < word.size(); ++place) {
            const std::string& letter = letters()[static_cast<unsigned char>(word[place])];
            if (const auto found = ids_.find(place + 1 == word.size() ? letter + endOfWord : letter);
                found != ids_.end()) {
                pieces.push_back(found->second);
            }
        }
        while (mergeFirstPair(pieces)) {
        }
        append(tokens, pieces);
    }

private:
    struct Merge {
        std::size_t rank = 0;
        std::int64_t merged = 0;
    };

    static const std::array<std::string, 256>& letters() {
        static const std::array<std::string, 256> all = byteLetters();
        return all;
    }

    static std::uint64_t keyOf(std::uint64_t left, std::uint64_t right) { return left << 32U | right; }

    /// The pair that was learned first. False if there is none.
    bool mergeFirstPair(TokenIds& pieces) const {
        Merge best{merges_.size()};
        auto left = pieces.end();
        for (auto piece = pieces.begin(); pieces.end() - piece > 1; ++piece) {
            if (const auto merge = merges_.find(keyOf(piece[0], piece[1]));
                merge != merges_.end() && merge->second.rank < best.rank) {
                best = merge->second;
                left = piece;
            }
        }
        if (left == pieces.end()) {
            return false;
        }
        *left = best.merged;
        pieces.erase(left + 1);
        return true;
    }

    std::unordered_map<std::string, std::int64_t> ids_;
    std::unordered_map<std::uint64_t, Merge> merges_;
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

/// In the order in which they split a text.
std::vector<WordPattern> wordPatterns(const Json& preTokenizer, const fs::path& file) {
    const Json steps = preTokenizer.is_object()
                           ? preTokenizer.value("pretokenizers", Json::array({preTokenizer}))
                           : Json::array();
    if (steps.empty() || steps.back().at("type") != "ByteLevel") {
        throw InputError(file, "is no byte-level BPE, as those of GPT-2, Llama 3 and Qwen are");
    }
    std::vector<WordPattern> patterns;
    for (const Json& step : steps) {
        if (step.at("type") == "Digits") {
            patterns.emplace_back(step.value("individual_digits", false) ? R"(\p{N})" : R"(\p{N}+)");
        } else if (step.at("type") == "Split") {
            requireSetting(step, file, "behavior", "Isolated");
            requireSetting(step, file, "invert", false);
            patterns.emplace_back(step.at("pattern").at("Regex").get<std::string>());
        } else {
            requireSetting(step, file, "type", "ByteLevel");
            requireSetting(step, file, "add_prefix_space", false);
            if (step.value("use_regex", true)) {
                patterns.emplace_back(
                    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)");
            }
        }
    }
    return patterns;
}

/// Llama 3 puts a marker before every text, in one of several steps.
TokenIds openingOf(const Json& postProcessor) {
    for (const Json& step : postProcessor.is_object() ? postProcessor.value("processors", Json()) : Json()) {
        if (step.at("type") == "TemplateProcessing" && step.at("single").at(0).contains("SpecialToken")) {
            const std::string marker = step.at("single").at(0).at("SpecialToken").at("id");
            return step.at("special_tokens").at(marker).at("ids");
        }
    }
    return {};
}

/// With `wholeWordsFirst`, a word that the vocabulary has is one token, whatever the merges make of it.
void cutByPatterns(std::string_view text, std::span<const WordPattern> patterns, const BytePairs& pairs,
                   bool wholeWordsFirst, TokenIds& tokens) {
    std::vector<std::string_view> words{text};
    for (const WordPattern& pattern : patterns) {
        for (const std::string_view part : std::exchange(words, {})) {
            std::ranges::copy_if(pattern.partsOf(part), std::back_inserter(words), std::ranges::size);
        }
    }
    for (const std::string_view word : words) {
        if (const auto whole = wholeWordsFirst ? pairs.findWord(word) : std::nullopt) {
            tokens.push_back(*whole);
            continue;
        }
        for (std::size_t first = 0; first < word.size(); first += longestMerged) {
            pairs.cut(word.substr(first, longestMerged), "", tokens);
        }
    }
}

std::string bytesOf(std::string_view piece) {
    static const auto byteOf = [] {
        std::unordered_map<std::string, char> bytes;
        for (const std::string& letter : byteLetters()) {
            bytes.emplace(letter, static_cast<char>(bytes.size()));
        }
        return bytes;
    }();
    std::string bytes;
    for (std::size_t offset = 0; offset < piece.size();) {
        std::string letter;
        appendCharacter(letter, nextCharacter(piece, offset));
        bytes += byteOf.contains(letter) ? std::string(1, byteOf.at(letter)) : letter;
    }
    return bytes;
}

} // namespace

BytePieces readBytePieces(const fs::path& file) {
    const Json tokenizer = readJsonFile(file);
    const Json& model = tokenizer.at("model");
    const std::vector<WordPattern> patterns = wordPatterns(tokenizer.at("pre_tokenizer"), file);
    const Json normalizer = tokenizer.value("normalizer", Json());
    requireSetting(model, file, "type", "BPE");
    const bool wholeWordsFirst = model.value("ignore_merges", false);
    const auto pairs = std::make_shared<const BytePairs>(model.at("vocab"), model.at("merges"), file);

    std::map<std::int64_t, BytePieces::Piece> byId;
    for (const auto& [piece, id] : pairs->ids()) {
        byId[id] = {bytesOf(piece)};
    }
    std::vector<AddedToken> added;
    for (const Json& entry : tokenizer.value("added_tokens", Json::array())) {
        const BytePieces::Piece& piece =
            byId[entry.at("id")] = {entry.at("content"), entry.value("special", false)};
        if (!piece.marker) {
            added.push_back({piece.bytes, entry.at("id"), false, entry.value("single_word", false)});
        }
    }
    BytePieces result{.opening = openingOf(tokenizer.value("post_processor", Json()))};
    for (auto& [id, piece] : byId) {
        if (id != std::ssize(result.pieces)) {
            throw InputError(file, "has no token with the id " + std::to_string(result.pieces.size()));
        }
        result.pieces.push_back(std::move(piece));
    }
    result.split =
        splitterOf({normalizer.is_null() ? Normalizer(wellFormed) : readNormalizer(normalizer, file),
                    [=](std::string_view text, TokenIds& tokens) {
                        cutByPatterns(text, patterns, *pairs, wholeWordsFirst, tokens);
                    }},
                   added);
    return result;
}

Subwords readClipBytePairs(const fs::path& vocabulary, const fs::path& merges) {
    const auto pairs = std::make_shared<const BytePairs>(readPairs(vocabulary, merges));
    const Normalizer compose = readNormalizer({{"type", "NFC"}}, vocabulary);
    const WordPattern pattern(R"('s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+)");
    return {pairs->idOf("<|startoftext|>"), pairs->idOf("<|endoftext|>"), [=](std::string_view text) {
                const std::string normal = lowerEachCharacter(compose(text));
                TokenIds tokens;
                for (const std::string_view word : pattern.wordsOf(normal)) {
                    pairs->cut(word.substr(0, longestMerged), "</w>", tokens);
                }
                return tokens;
            }};
}

} // namespace crosscap
