#pragma once

#include "tensors/loops/integer_products.h"

#include <span>

namespace crosscap::loops {

/// How many neighbouring values are rotated together.
inline constexpr std::size_t rotatedBlock = 64;

/// Multiplies `values` by `factors`, unless that is null, and pads them with zeros to fill `rotated`, which
/// is of whole blocks. Then it multiplies each block by an orthonormal Hadamard matrix.
void rotateBlocks(std::span<const float> values, const float* factors, std::span<float> rotated);

/// Rounds whole blocks to the numbers that `kernel` multiplies, and stores them plus `offset`. Returns the
/// step from one number to the next, which is not finite if a value is not.
float roundToBytes(const ProductKernel& kernel, std::span<const float> values, int offset, Word* bytes);

/// Writes a row of weights into its `column` of a panel, with the sums that undo the offset of the inputs.
void placeInPanel(const ProductKernel& kernel, std::span<const Word> weights, Word* column);

/// What turns the sums of one row into a layer's outputs.
struct Finish {
    float rowStep = 0;
    const float* steps = nullptr;
    const float* bias = nullptr;
    bool gelu = false;               ///< in its tanh form
    const float* residual = nullptr; ///< added last, unless it is null
    std::size_t rowStride = 0;       ///< of that and of the output
};

void finishProducts(std::span<const float> sums, const Finish& finish, float* output);

} // namespace crosscap::loops
