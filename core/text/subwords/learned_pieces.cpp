#include "text/subwords/learned_pieces.h"

#include "support/lists.h"
#include "text/characters.h"
#include "text/subwords/piece_models.h"

#include <sentencepiece_trainer.h>

#include <algorithm>
#include <set>

namespace crosscap {
namespace {

/// What SentencePiece writes for the space before a word.
constexpr std::string_view spaceSign = "▁";

using CountedWord = std::pair<std::string, std::int64_t>;

/// As the lines of a table of words and counts.
class WordLines final : public sentencepiece::SentenceIterator {
public:
    explicit WordLines(const std::vector<CountedWord>& words)
        : lines_(mapped(words, [](const CountedWord& word) {
              return word.first + '\t' + std::to_string(word.second);
          })) {}

    bool done() const override { return next_ == lines_.size(); }
    void Next() override { ++next_; }
    const std::string& value() const override { return lines_[next_]; }
    sentencepiece::util::Status status() const override { return {}; }

private:
    std::vector<std::string> lines_;
    std::size_t next_ = 0;
};

std::set<std::string> charactersOf(const WrittenWords& words) {
    std::set<std::string> characters{" "};
    for (const std::string& word : words.counts() | std::views::keys) {
        for (std::size_t first = 0, last = 0; first < word.size(); first = last) {
            nextCharacter(word, last);
            characters.insert(word.substr(first, last - first));
        }
    }
    return characters;
}

/// The commonest, as many as the trainer takes in a few seconds.
std::vector<CountedWord> wordsToLearnFrom(const WrittenWords& written) {
    constexpr std::size_t mostWords = 50'000;
    constexpr std::size_t mostBytes = 4000; // the trainer passes over longer ones
    std::vector<CountedWord> words;
    for (const auto& [word, count] : written.counts()) {
        if (count > 0) {
            words.emplace_back(wellFormed(word.substr(0, mostBytes)), count);
        }
    }
    std::ranges::stable_sort(words, std::greater(), &CountedWord::second);
    words.resize(std::min(words.size(), mostWords));
    return words;
}

/// The earliest merges first.
std::vector<std::string> mergedPieces(const std::vector<CountedWord>& words, std::size_t characters,
                                      std::int64_t minCount) {
    constexpr std::int64_t fewestMerges = 1000;
    constexpr std::int64_t mostMerges = 24'000;
    constexpr std::int64_t bytesPerMerge = 8;
    if (words.empty()) {
        return {};
    }
    std::int64_t bytes = 0;
    for (const auto& [word, count] : words) {
        bytes += std::ssize(word) * count;
    }
    const std::int64_t merges = std::clamp(bytes / (bytesPerMerge * minCount), fewestMerges, mostMerges);
    WordLines lines(words);
    std::string model;
    sentencepiece::SentencePieceProcessor processor;
    const auto check = [](const sentencepiece::util::Status& status) {
        if (!status.ok()) {
            throw std::runtime_error("SentencePiece could not learn the subwords: " + status.ToString());
        }
    };
    const std::unordered_map<std::string, std::string> options{
        {"model_type", "bpe"},
        {"vocab_size", std::to_string(characters + merges)},
        {"hard_vocab_limit", "false"},
        {"input_format", "tsv"},
        {"normalization_rule_name", "identity"},
        {"character_coverage", "1"},
        {"max_sentencepiece_length", "32"},
        {"num_threads", "1"},
        {"minloglevel", "2"}};
    check(sentencepiece::SentencePieceTrainer::Train(options, &lines, &model));
    check(processor.LoadFromSerializedProto(model));
    std::vector<std::string> pieces;
    for (int id = 0; id < processor.GetPieceSize(); ++id) {
        if (const std::string& piece = processor.IdToPiece(id);
            !processor.IsControl(id) && !processor.IsUnknown(id)) {
            pieces.push_back(piece.starts_with(spaceSign) ? ' ' + piece.substr(spaceSign.size()) : piece);
        }
    }
    return pieces;
}

std::vector<std::int64_t> usesOf(const std::vector<std::string>& pieces,
                                 const std::vector<CountedWord>& words) {
    const BytePieces splitter = splitterOf(pieces);
    std::vector<std::int64_t> uses(pieces.size());
    for (const auto& [word, count] : words) {
        for (const std::int64_t piece : splitter.split(word)) {
            uses[piece] += count;
        }
    }
    return uses;
}

} // namespace

void WrittenWords::add(std::string_view text, std::int64_t times) {
    std::string word;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t character = nextCharacter(text, offset);
        const bool isGap = character < ' ' || isWhiteSpace(character) || character == U'▁';
        if (!isGap) {
            appendCharacter(word, character);
        }
        if (!word.empty() && (isGap || offset == text.size())) {
            counts_[std::exchange(word, {})] += times;
        }
    }
}

std::vector<std::string> grownPieces(std::vector<std::string> known, const WrittenWords& words,
                                     std::int64_t minCount) {
    std::vector<std::string> pieces = std::move(known);
    std::set<std::string> present(pieces.begin(), pieces.end());
    const auto isNew = [&](const std::string& piece) { return present.insert(piece).second; };
    const std::set<std::string> characters = charactersOf(words);
    std::ranges::copy_if(characters, std::back_inserter(pieces), isNew);
    const std::size_t certain = pieces.size();
    const std::vector<CountedWord> common = wordsToLearnFrom(words);
    std::ranges::copy_if(mergedPieces(common, characters.size(), minCount), std::back_inserter(pieces),
                         isNew);

    // A rare piece gives its uses to shorter ones, so the unused ones go last.
    for (bool hasRare = true; hasRare;) {
        const std::vector<std::int64_t> uses = usesOf(pieces, common);
        const auto isRare = [&](std::int64_t count) { return count > 0 && count < minCount; };
        hasRare = std::ranges::any_of(std::span(uses).subspan(certain), isRare);
        std::vector<std::string> kept;
        for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
            if (piece < certain || uses[piece] >= minCount || (hasRare && uses[piece] == 0)) {
                kept.push_back(std::move(pieces[piece]));
            }
        }
        pieces = std::move(kept);
    }
    return pieces;
}

BytePieces splitterOf(const std::vector<std::string>& pieces) {
    static constexpr std::int64_t unspelled = -1;
    BytePieces splitter;
    std::unordered_map<std::string, UnigramPiece> equallyLikely;
    for (const std::string& piece : pieces) {
        equallyLikely.try_emplace(piece.starts_with(' ') ? std::string(spaceSign) + piece.substr(1) : piece,
                                  UnigramPiece{std::ssize(splitter.pieces), -1});
        splitter.pieces.push_back({piece});
    }
    splitter.split = [cut = unigram(std::move(equallyLikely), unspelled, {}).cut](std::string_view text) {
        TokenIds tokens;
        cut(text, tokens);
        std::erase(tokens, unspelled);
        return tokens;
    };
    return splitter;
}

} // namespace crosscap
