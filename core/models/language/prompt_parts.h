#pragma once

#include "models/batch.h"

namespace crosscap {

/// Embedded tokens of a prompt. Each tensor is [images, or 1 for all, tokens, ...], and all but the first may
/// be undefined.
struct PromptPart {
    Tensor inputs;
    Tensor mask;      ///< true for a real token
    Tensor regions;   ///< for a token that is one of the image's regions its number from 1, and else 0
    Tensor places;    ///< three positions from the part's first, where they do not just count up
    Tensor additions; ///< side by side, to the token's states after each of the first blocks
};

/// The parts of each image's prompt, end to end and without padding.
struct PackedPrompt {
    PackedPrompt(const std::vector<PromptPart>& parts, std::int64_t images);

    WordLayout layout;
    Tensor inputs;    ///< these three are packed
    Tensor positions; ///< [tokens], or [tokens, 3] if a part has places
    std::vector<Tensor> additions;
    Tensor mask;         ///< [images, longest]; the real tokens come first
    Tensor regions;      ///< likewise, or undefined
    Tensor nextPosition; ///< [images, 1]
};

} // namespace crosscap
