#pragma once

#include "support/vectorized.h"

// For the loops that scale floats to whole numbers.
namespace crosscap {

/// The larger of `size` and the magnitude of `value`. They are compared by their bits, so a NaN is the
/// largest.
[[gnu::always_inline]] inline float largerSize(float size, float value) {
    const std::int32_t other = std::bit_cast<std::int32_t>(value) & 0x7fffffff;
    return std::bit_cast<float>(
        other > std::bit_cast<std::int32_t>(size) ? other : std::bit_cast<std::int32_t>(size));
}

/// What a row of zeros is taken to have, so that one may divide by it.
inline constexpr float smallestSize = 1e-30F;

[[gnu::always_inline]] inline float largestSize(const float* values, std::size_t count) {
    auto largest = std::bit_cast<std::int32_t>(smallestSize);
#pragma omp simd reduction(max : largest)
    for (std::size_t index = 0; index < count; ++index) {
        const std::int32_t size = std::bit_cast<std::int32_t>(values[index]) & 0x7fffffff;
        largest = size > largest ? size : largest;
    }
    return std::bit_cast<float>(largest);
}

} // namespace crosscap
