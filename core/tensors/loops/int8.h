#pragma once

#include <cstddef>
#include <cstdint>

namespace crosscap::loops {

/// How many neighbouring values are rotated together.
inline constexpr std::size_t rotatedBlock = 64;

/// Multiplies each block by an orthonormal Hadamard matrix, which is its own inverse. `count` is of whole
/// blocks.
void rotateBlocks(float* values, std::size_t count);

/// Rounds `values` to whole numbers from -`top` to `top`, and stores them plus `offset`. Returns the step
/// from one number to the next, which is not finite if a value is not.
float roundToBytes(const float* values, std::size_t count, int top, int offset, std::uint8_t* bytes);

/// Each value becomes `scale` times itself plus its bias, and then goes through GELU's tanh form if asked to.
void finishProducts(float* values, std::size_t count, float scale, const float* bias, bool gelu);

} // namespace crosscap::loops
