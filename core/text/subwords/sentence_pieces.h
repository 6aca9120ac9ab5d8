#pragma once

#include "text/subwords/subwords.h"

namespace crosscap {

/// The tokenizers of SigLIP and SigLIP 2. They put no marker before a text, and fill it up to a fixed length.
struct PaddedSubwords {
    std::function<TokenIds(std::string_view)> split;
    std::int64_t end = 0;
    std::int64_t padding = 0;
};

/// From spiece.model. Text is lower-cased, and loses its ASCII punctuation.
PaddedSubwords readSigLipPieces(const fs::path& model);

/// From Gemma's tokenizer.model. Text is lower-cased, as it was in training.
PaddedSubwords readGemmaPieces(const fs::path& model);

} // namespace crosscap
