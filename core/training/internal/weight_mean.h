#pragma once

#include "tensors/tensor_file.h"

// Means of a network's weights. A LoRA is the product of its two factors, and the mean of products is not the
// product of means, so its factors are put side by side: that is exact, and their ranks add up.
namespace crosscap {

/// Whether a tensor of this name is one of a LoRA's two.
bool isLoraFactor(const std::string& name);

/// From the `mean` of `count` sets of weights, the mean of those and `more`. It shares no memory with `more`.
NamedTensors extendedMean(const NamedTensors& mean, std::int64_t count, const NamedTensors& more);

/// Makes each LoRA the nearest one that has the rank of its namesake in `like`.
void reduceRanks(NamedTensors& weights, const NamedTensors& like);

} // namespace crosscap
