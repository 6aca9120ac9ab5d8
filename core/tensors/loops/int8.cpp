#include "tensors/loops/int8.h"

#include "support/vectorized.h"

#include <cmath>
#include <cstring>

namespace crosscap::loops {
namespace {

constexpr std::size_t side = 8; // a block is a square of vectors and their lanes
static_assert(side * side == rotatedBlock);
using Eight [[gnu::vector_size(side * sizeof(float))]] = float;

/// Hadamard's transform of the lanes.
[[gnu::always_inline]] inline void mixLanes(Eight& row) {
    row = __builtin_shufflevector(row, row, 1, 0, 3, 2, 5, 4, 7, 6) + row * Eight{1, -1, 1, -1, 1, -1, 1, -1};
    row = __builtin_shufflevector(row, row, 2, 3, 0, 1, 6, 7, 4, 5) + row * Eight{1, 1, -1, -1, 1, 1, -1, -1};
    row = __builtin_shufflevector(row, row, 4, 5, 6, 7, 0, 1, 2, 3) + row * Eight{1, 1, 1, 1, -1, -1, -1, -1};
}

} // namespace

CROSSCAP_VECTORIZED void rotateBlocks(float* values, std::size_t count) {
    for (float* block = values; block < values + count; block += rotatedBlock) {
        Eight rows[side]; // NOLINT(modernize-avoid-c-arrays): a template argument would lose its attribute
#pragma GCC unroll 8
        for (std::size_t row = 0; row < side; ++row) {
            std::memcpy(&rows[row], block + row * side, sizeof(Eight));
            mixLanes(rows[row]);
        }
#pragma GCC unroll 3
        for (std::size_t distance = 1; distance < side; distance *= 2) {
#pragma GCC unroll 8
            for (std::size_t row = 0; row < side; ++row) {
                if ((row & distance) == 0) {
                    const Eight difference = rows[row] - rows[row + distance];
                    rows[row] += rows[row + distance];
                    rows[row + distance] = difference;
                }
            }
        }
#pragma GCC unroll 8
        for (std::size_t row = 0; row < side; ++row) {
            const Eight scaled = rows[row] / static_cast<float>(side);
            std::memcpy(block + row * side, &scaled, sizeof(Eight));
        }
    }
}

CROSSCAP_VECTORIZED float roundToBytes(const float* values, std::size_t count, int top, int offset,
                                       std::uint8_t* bytes) {
    // Compared by their bits, so that a NaN is the largest. The floor keeps a row of zeros from dividing by
    // 0.
    auto largest = std::bit_cast<std::int32_t>(1e-30F);
#pragma omp simd reduction(max : largest)
    for (std::size_t index = 0; index < count; ++index) {
        const std::int32_t size = std::bit_cast<std::int32_t>(values[index]) & 0x7fffffff;
        largest = size > largest ? size : largest;
    }
    const float step = std::bit_cast<float>(largest) / static_cast<float>(top);
    const float steps = 1 / step;
    // Adding this rounds to a whole number, which stands in the low bits.
    const float rounder = 1.5F * (1 << 23) + static_cast<float>(offset);
#pragma omp simd
    for (std::size_t index = 0; index < count; ++index) {
        bytes[index] =
            static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>(values[index] * steps + rounder));
    }
    return step;
}

CROSSCAP_VECTORIZED void finishProducts(float* values, std::size_t count, float scale, const float* bias,
                                        bool gelu) {
    if (!gelu) {
#pragma omp simd
        for (std::size_t index = 0; index < count; ++index) {
            values[index] = values[index] * scale + bias[index];
        }
        return;
    }
    constexpr float slope = 2 * std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
#pragma omp simd
    for (std::size_t index = 0; index < count; ++index) {
        const float value = values[index] * scale + bias[index];
        const float logit = slope * value * (1 + 0.044715F * value * value);
        const float overHalf = 1 / (1 + expOfNegative(std::abs(logit))) - 0.5F;
        values[index] = value * (0.5F + std::copysign(overHalf, logit));
    }
}

} // namespace crosscap::loops
