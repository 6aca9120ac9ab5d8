#include "tensors/loops/int8.h"

#include "support/magnitudes.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace crosscap::loops {
namespace {

constexpr std::size_t side = 8; // a block is a square of vectors and their lanes
static_assert(side * side == rotatedBlock && rotatedBlock == wordsPerShortRun * sizeof(Word));
using Eight [[gnu::vector_size(side * sizeof(float))]] = float;

/// Hadamard's transform of the lanes.
[[gnu::always_inline]] inline void mixLanes(Eight& row) {
    row = __builtin_shufflevector(row, row, 1, 0, 3, 2, 5, 4, 7, 6) + row * Eight{1, -1, 1, -1, 1, -1, 1, -1};
    row = __builtin_shufflevector(row, row, 2, 3, 0, 1, 6, 7, 4, 5) + row * Eight{1, 1, -1, -1, 1, 1, -1, -1};
    row = __builtin_shufflevector(row, row, 4, 5, 6, 7, 0, 1, 2, 3) + row * Eight{1, 1, 1, 1, -1, -1, -1, -1};
}

[[gnu::always_inline]] inline void rotateBlock(const float* block, float* rotated) {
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
        std::memcpy(rotated + row * side, &scaled, sizeof(Eight));
    }
}

/// The greatest length of the values that share a 16-bit sum, in units of `largest`.
[[gnu::always_inline]] inline float longestRun(std::span<const float> values, float largest) {
    thread_local std::vector<float> scratch;
    const std::size_t stride = values.size() / wordsPerShortRun;
    scratch.assign(stride, 0);
    float* squares = scratch.data();
    const float unit = 1 / largest;
    for (const float* part = values.data(); part < values.data() + values.size(); part += stride) {
#pragma omp simd
        for (std::size_t index = 0; index < stride; ++index) {
            squares[index] += (part[index] * unit) * (part[index] * unit);
        }
    }
    float longest = 1;
    for (std::size_t index = 0; index < stride; index += 2) {
        longest = std::max(longest, squares[index] + squares[index + 1]);
    }
    return std::sqrt(longest);
}

} // namespace

CROSSCAP_VECTORIZED void rotateBlocks(std::span<const float> values, const float* factors,
                                      std::span<float> rotated) {
    const float* source = values.data();
    if (factors != nullptr || values.size() < rotated.size()) {
        std::fill(std::ranges::copy(values, rotated.begin()).out, rotated.end(), 0.0F);
        source = rotated.data();
    }
    if (factors != nullptr) {
#pragma omp simd
        for (std::size_t index = 0; index < values.size(); ++index) {
            rotated[index] *= factors[index];
        }
    }
    for (std::size_t first = 0; first < rotated.size(); first += rotatedBlock) {
        rotateBlock(source + first, rotated.data() + first);
    }
}

CROSSCAP_VECTORIZED float roundToBytes(const ProductKernel& kernel, std::span<const float> values, int offset,
                                       Word* bytes) {
    const float largest = largestSize(values.data(), values.size());
    auto top = static_cast<float>(kernel.largestByte());
    if (kernel.hasShortRuns) {
        // Rounding lengthens a run by less than 3. By Cauchy and Schwarz, two of at most 181 have a product
        // that fits 16 bits.
        top = std::min(top, std::floor(178 / longestRun(values, largest)));
    }
    const float steps = top / largest;
    const float shift = rounder + static_cast<float>(offset);
    const float* from = values.data();
    auto* to = reinterpret_cast<std::uint8_t*>(bytes);
#pragma omp simd
    for (std::size_t index = 0; index < values.size(); ++index) {
        to[index] = static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>(from[index] * steps + shift));
    }
    return largest / top;
}

CROSSCAP_VECTORIZED void placeInPanel(const ProductKernel& kernel, std::span<const Word> weights,
                                      Word* column) {
    const std::size_t runs = kernel.runsOf(weights.size());
    const std::size_t length = weights.size() / runs;
    const std::size_t columns = kernel.columns;
    for (std::size_t run = 0; run < runs; ++run, column += (1 + length) * columns) {
        const Word* from = weights.data() + run;
        int ofFirstPairs = 0;
        int ofSecondPairs = 0;
#pragma omp simd reduction(+ : ofFirstPairs, ofSecondPairs)
        for (std::size_t index = 0; index < length; ++index) {
            const Word word = from[index * runs];
            ofFirstPairs += (word << 24 >> 24) + (word << 16 >> 24);
            ofSecondPairs += (word << 8 >> 24) + (word >> 24);
        }
        const int first = -kernel.largestByte() * ofFirstPairs;
        const int second = -kernel.largestByte() * ofSecondPairs;
        // A 16-bit sum may wrap around on its way, and still ends where it should.
        column[0] = kernel.hasShortRuns ? (first & 0xffff) | second << 16 : first + second;
        for (std::size_t index = 0; index < length; ++index) {
            column[(1 + index) * columns] = from[index * runs];
        }
    }
}

CROSSCAP_VECTORIZED void finishProducts(std::span<const float> sums, const Finish& finish, float* output) {
    const float rowStep = finish.rowStep;
    const float* steps = finish.steps;
    const float* bias = finish.bias;
    const float* residual = finish.residual;
    const float* from = sums.data();
    const std::size_t count = sums.size();
    // A part of a row is too short for the processor to foresee the next.
    for (std::size_t index = 2 * finish.rowStride; index < 2 * finish.rowStride + count;
         index += rotatedBlock / sizeof(float)) {
        __builtin_prefetch(output + index);
        __builtin_prefetch((residual == nullptr ? output : residual) + index);
    }
    if (finish.gelu) {
        constexpr float slope = 2 * std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
#pragma omp simd
        for (std::size_t index = 0; index < count; ++index) {
            const float value = from[index] * rowStep * steps[index] + bias[index];
            output[index] = value * logistic(slope * value * (1 + 0.044715F * value * value));
        }
    } else {
#pragma omp simd
        for (std::size_t index = 0; index < count; ++index) {
            output[index] = from[index] * rowStep * steps[index] + bias[index];
        }
    }
    if (residual != nullptr) {
#pragma omp simd
        for (std::size_t index = 0; index < count; ++index) {
            output[index] += residual[index];
        }
    }
}

} // namespace crosscap::loops
