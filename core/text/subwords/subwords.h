#pragma once

#include "support/json.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace crosscap {

using TokenIds = std::vector<std::int64_t>;

/// Cuts text into a model's pieces. Text is only ever text: "[SEP]" in a caption is no marker.
struct Subwords {
    std::int64_t begin = 0; ///< the markers around every sequence
    std::int64_t end = 0;
    std::function<TokenIds(std::string_view)> split;
};

/// What a pretrained model says of its tokenizer. A file that the model lacks is an empty object.
struct TokenizerFiles {
    fs::path vocabulary;                 ///< tokenizer.json, or else vocab.txt
    Json config = Json::object();        ///< tokenizer_config.json
    Json specialTokens = Json::object(); ///< special_tokens_map.json, which only vocab.txt needs
    Json addedTokens = Json::object();   ///< added_tokens.json, likewise
    bool lowerCaseFirst = false;         ///< do_lower_case of sentence_bert_config.json
};

/// WordPiece or a unigram model. Throws InputError for any step or option that is not implemented, since
/// leaving it out would give other tokens.
Subwords readSubwords(const TokenizerFiles& files);

} // namespace crosscap
