#pragma once

#include "tensors/compute.h"

namespace crosscap {

/// Each [rows, key heads, tokens, head width].
struct KeysAndValues {
    Tensor keys;
    Tensor values;
};

struct PromptAttention {
    Tensor mixed;    ///< [captions, new tokens, heads * head width]
    Tensor ofPrompt; ///< the weights on the prompt: [captions, key heads, queries of each, prompt tokens]
};

/// The newest tokens of each caption attend to their image's prompt, and to the caption up to themselves. The
/// prompt's keys are held once for an image, however many beams or rollouts it has.
///
/// `queries` is [captions, new tokens, heads, head width], and `own` ends in those tokens. `promptMask` is
/// [images, prompt tokens]. Every image has equally many captions, in consecutive rows.
PromptAttention attendAfterPrompt(const Tensor& queries, const KeysAndValues& own,
                                  const KeysAndValues& prompt, const Tensor& promptMask);

/// Attention to all of each image's `memory` that `mask` keeps. `queries` is as above. It gives the weights
/// only if asked to `weigh`.
PromptAttention attendToMemory(const Tensor& queries, const KeysAndValues& memory, const Tensor& mask,
                               bool weigh);

/// Causal attention on the processor, without padding. The [tokens, heads, head width] `queries` between two
/// `starts` belong to the last of the rows of `keysAndValues` between the same two `keyStarts`. Gives
/// [tokens, heads * head width].
Tensor attendInRows(const Tensor& queries, const std::vector<std::int64_t>& starts,
                    const Tensor& keysAndValues, const std::vector<std::int64_t>& keyStarts);

/// What earlier steps left of one block, on the processor. Beams and rollouts share it, so nothing is copied
/// when they fork.
struct StepHistory {
    std::vector<KeysAndValues> steps; ///< each contiguous [the captions of that step, key heads, head width]
    Tensor ancestry;                  ///< [captions, steps]: the row of each step that a caption goes back to
};

/// The same for one new token a caption, which is the last of `own`, and without a gradient. `queries` is
/// [captions, heads, head width]. The real tokens of a prompt come first.
PromptAttention stepAfterPrompt(const Tensor& queries, const StepHistory& own, const KeysAndValues& prompt,
                                const Tensor& promptMask);

} // namespace crosscap
