#pragma once

#include "text/subwords/subwords.h"

namespace crosscap {

/// CLIP's byte-level BPE. `vocabulary` is tokenizer.json, or else vocab.json with `merges` as merges.txt.
Subwords readClipBytePairs(const fs::path& vocabulary, const fs::path& merges = {});

/// The tokenizer of a language model, by the model's own ids.
struct BytePieces {
    struct Piece {
        std::string bytes;
        bool marker = false; ///< a special token, which no text becomes
    };

    std::vector<Piece> pieces;
    std::function<TokenIds(std::string_view)> split;
    TokenIds opening;       ///< the markers with which every text begins
    bool spaceFirst = true; ///< whether a caption's first word comes after a space
};

/// The byte-level BPE of GPT-2, Llama 3, Qwen and BART, from tokenizer.json. Throws InputError for any other.
BytePieces readBytePieces(const fs::path& file);

} // namespace crosscap
