#pragma once

#include "text/subwords/subwords.h"

#include <unordered_map>

namespace crosscap {

using Normalizer = std::function<std::string(std::string_view)>;

/// A tokenizer's two steps. Added tokens are taken out of the text before and between them.
struct PieceModel {
    Normalizer normalize;
    std::function<void(std::string_view normalized, TokenIds& tokens)> cut;
};

struct WordPieceOptions {
    std::unordered_map<std::string, std::int64_t> ids;
    std::int64_t unknown = 0;
    bool lowerCase = true;
    bool stripAccents = true;
    bool splitIdeographs = true;
};

/// BERT's tokenizer.
PieceModel wordPiece(WordPieceOptions options);

struct UnigramPiece {
    std::int64_t id = 0;
    double logProbability = 0;
};

/// SentencePiece's unigram model, on words that white space separates.
PieceModel unigram(std::unordered_map<std::string, UnigramPiece> pieces, std::int64_t unknown,
                   Normalizer normalize);

/// The "normalizer" of a unigram model's tokenizer.json. Throws InputError for a step that is not
/// implemented.
Normalizer readNormalizer(const Json& description, const fs::path& file);

/// As the tokenizers library lowers text: with no regard to a sigma's place in its word.
std::string lowerEachCharacter(std::string_view text);

bool isWhiteSpace(char32_t character);

} // namespace crosscap
