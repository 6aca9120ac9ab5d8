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

} // namespace crosscap
