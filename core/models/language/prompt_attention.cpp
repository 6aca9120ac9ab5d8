#include "models/language/prompt_attention.h"

#include <cmath>

namespace crosscap {

PromptAttention attendAfterPrompt(const Tensor& queries, const KeysAndValues& own,
                                  const KeysAndValues& prompt, const Tensor& promptMask) {
    const std::int64_t images = promptMask.size(0);
    const std::int64_t fresh = queries.size(1);
    const std::int64_t group = queries.size(2) / own.keys.size(1);
    const auto byImage = [&](const Tensor& rows) {
        return rows.unflatten(0, {images, -1}).transpose(1, 2).flatten(2, 3);
    };
    const auto byCaption = [&](const Tensor& rows) {
        return rows.unflatten(2, {-1, group * fresh}).transpose(1, 2).flatten(0, 1);
    };
    // [captions, key heads, group * fresh, head width]
    const Tensor asked = (queries / std::sqrt(static_cast<double>(queries.size(3))))
                             .unflatten(2, {-1, group})
                             .permute({0, 2, 3, 1, 4})
                             .flatten(2, 3);

    const Tensor onPrompt =
        byImage(asked).matmul(prompt.keys.mT()).where(promptMask.view({images, 1, 1, -1}), -INFINITY);
    Tensor onOwn = asked.matmul(own.keys.mT());
    if (fresh > 1) {
        const std::int64_t length = own.keys.size(2);
        const Tensor earlier = torch::ones({fresh, length}, promptMask.options()).tril(length - fresh);
        onOwn = onOwn.where(earlier.repeat({group, 1}), -INFINITY);
    }
    const std::vector<Tensor> weights = torch::cat({byCaption(onPrompt), onOwn}, 3)
                                            .softmax(3)
                                            .split_with_sizes({promptMask.size(1), own.keys.size(2)}, 3);
    const Tensor mixed =
        byCaption(byImage(weights.front()).matmul(prompt.values)) + weights.back().matmul(own.values);
    return {mixed.unflatten(2, {group, fresh}).permute({0, 3, 1, 2, 4}).flatten(2), weights.front()};
}

} // namespace crosscap
