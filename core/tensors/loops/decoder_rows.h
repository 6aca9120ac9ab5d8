#pragma once

#include <cstddef>

// One row of each operator in tensors/decoder_operators.h.
namespace crosscap::loops {

void rmsNorm(const float* input, const float* weight, float epsilon, std::size_t width, float* output);
void rmsNormBackward(const float* input, const float* weight, float epsilon, std::size_t width,
                     const float* ofOutput, float* ofInput);

/// `input` is `width` gates and then as many values.
void gate(const float* input, std::size_t width, float* output);
void gateBackward(const float* input, std::size_t width, const float* ofOutput, float* ofInput);

/// Turns value i of each of `heads` heads with value i of its other `half`.
void turnHeads(const float* input, std::size_t heads, std::size_t half, const float* cosines,
               const float* sines, float* output);

} // namespace crosscap::loops
