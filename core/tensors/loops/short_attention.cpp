#include "tensors/loops/short_attention.h"

#include "support/magnitudes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace crosscap::loops {
namespace {

// So many products of a weight and a value fit 32 bits.
constexpr std::size_t keysPerSum = 128;
constexpr float largestWeight = 32000;
constexpr float largestValue = 511;
/// Their scores stay in the nearest caches.
constexpr std::size_t queriesAtOnce = 12;

using Short [[gnu::may_alias]] = std::int16_t;

[[gnu::always_inline]] inline Word lowBitsOfRounded(float value) {
    return std::bit_cast<Word>(value + rounder) & 0xffff;
}

/// Rounds `count` rows to whole numbers up to `top`, each `words` long. Returns their step.
CROSSCAP_VECTORIZED float roundRows(HeadRows<float> rows, std::size_t count, std::size_t width, float top,
                                    std::size_t words, float* sizes, Word* rounded) {
    std::fill_n(sizes, width, 0.0F);
    for (std::size_t row = 0; row < count; ++row) {
        const float* values = rows.first + row * rows.stride;
#pragma omp simd
        for (std::size_t index = 0; index < width; ++index) {
            sizes[index] = largerSize(sizes[index], values[index]);
        }
    }
    const float largest = largestSize(sizes, width);
    const float steps = top / largest;
    for (std::size_t row = 0; row < count; ++row) {
        const float* values = rows.first + row * rows.stride;
        rounded[(row + 1) * words - 1] = 0;
        auto* shorts = reinterpret_cast<Short*>(rounded + row * words);
#pragma omp simd
        for (std::size_t index = 0; index < width; ++index) {
            shorts[index] = static_cast<Short>(lowBitsOfRounded(values[index] * steps));
        }
    }
    return largest / top;
}

/// Each column of the values has its own step. A word holds it for a key of each half of the `keyWords`
/// pairs.
CROSSCAP_VECTORIZED void packValues(HeadRows<float> rows, std::size_t count, std::size_t width,
                                    std::size_t columns, std::size_t keyWords, float* steps, Word* panels) {
    std::fill_n(steps, width, smallestSize);
    for (std::size_t row = 0; row < count; ++row) {
        const float* values = rows.first + row * rows.stride;
#pragma omp simd
        for (std::size_t index = 0; index < width; ++index) {
            steps[index] = largerSize(steps[index], values[index]);
        }
    }
    std::transform(steps, steps + width, steps, [](float size) { return largestValue / size; });
    for (std::size_t word = 0; word < keyWords; ++word) {
        // A key beyond the last weighs 0, so any will do.
        const float* low = rows.first + std::min(word, count - 1) * rows.stride;
        const float* high = rows.first + std::min(word + keyWords, count - 1) * rows.stride;
        for (std::size_t first = 0; first < width; first += columns) {
            Word* line = panels + first * keyWords + word * columns - first;
            const std::size_t end = std::min(first + columns, width);
#pragma omp simd
            for (std::size_t index = first; index < end; ++index) {
                line[index] = lowBitsOfRounded(low[index] * steps[index]) |
                              lowBitsOfRounded(high[index] * steps[index]) << 16;
            }
        }
    }
    std::transform(steps, steps + width, steps, [](float inverse) { return 1 / inverse; });
}

/// largestWeight times 2 to the power of minus `halvings`, within a ten-thousandth.
[[gnu::always_inline]] inline float weightOf(float halvings) {
    constexpr auto most = std::bit_cast<std::uint32_t>(40.0F);
    const auto bounded = std::bit_cast<float>(std::min(std::bit_cast<std::uint32_t>(halvings), most));
    const float whole = bounded + rounder;
    const float rest = (whole - rounder) - bounded;
    float series = largestWeight * 0.05517167F;
    series = series * rest + largestWeight * 0.24261113F;
    series = series * rest + largestWeight * 0.69326099F;
    series = series * rest + largestWeight * 0.99992807F;
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(series) -
                                (std::bit_cast<std::uint32_t>(whole) << 23U));
}

/// The softmax to the base 2 of `scale` times `count` scores, but for its division. Returns the divisor. Both
/// arrays have room for twice `words` values.
CROSSCAP_VECTORIZED float weigh(float* scores, std::size_t count, std::size_t words, float scale,
                                Word* __restrict weights) {
    std::fill(scores + count, scores + 2 * words, scores[0]);
    // The scores are whole numbers. As such they are compared sooner.
    std::int32_t highest = std::numeric_limits<std::int32_t>::min();
    for (std::size_t index = 0; index < 2 * words; ++index) {
        highest = std::max(highest, static_cast<std::int32_t>(scores[index]));
    }
    const auto largest = static_cast<float>(highest);
    std::int32_t sum = 0;
    for (std::size_t index = 0; index < words; ++index) {
        const Word low = lowBitsOfRounded(weightOf((largest - scores[index]) * scale));
        const Word high = lowBitsOfRounded(weightOf((largest - scores[index + words]) * scale));
        sum += low + high;
        weights[index] = low | high << 16;
    }
    sum -= static_cast<Word>(2 * words - count) * (weights[0] & 0xffff);
    for (std::size_t index = count; index < 2 * words; ++index) {
        weights[index < words ? index : index - words] &= index < words ? 0 : 0xffff;
    }
    return static_cast<float>(sum);
}

CROSSCAP_VECTORIZED void scaleRow(const float* sums, const float* steps, float scale, std::size_t width,
                                  float* output) {
#pragma omp simd
    for (std::size_t index = 0; index < width; ++index) {
        output[index] = sums[index] * steps[index] * scale;
    }
}

/// Memory that each thread keeps from one head to the next.
struct Scratch {
    AlignedVector<Word> queries, keyRows, keys, values, weights;
    AlignedVector<float> valueSteps, scores, sums;
};

} // namespace

void attendInShorts(const ProductKernel& kernel, const HeadShape& shape,
                    const HeadAttention<float>::Operands& inputs, HeadRows<float> output) {
    const std::size_t columns = kernel.columns;
    const std::size_t words = (shape.width + 1) / 2;
    const std::size_t keyWords = (shape.keys + 31) / 32 * 16;
    const std::size_t keyPanels = (shape.keys + columns - 1) / columns;
    const std::size_t valuePanels = (shape.width + columns - 1) / columns;
    const std::size_t paddedKeys = keyPanels * columns;
    const std::size_t paddedWidth = valuePanels * columns;
    // Rows that lie a multiple of 4 KiB apart would compete for the same places in the cache.
    const std::size_t scoreStride = paddedKeys + 16;
    const std::size_t weightStride = keyWords + 16;

    thread_local Scratch scratch;
    auto& [queries, keyRows, keys, values, weights, valueSteps, scores, sums] = scratch;
    queries.resize(shape.queries * words);
    keyRows.resize(paddedKeys * words);
    keys.resize(paddedKeys * words);
    values.resize(keyWords * paddedWidth);
    weights.resize(queriesAtOnce * weightStride);
    valueSteps.resize(shape.width);
    scores.resize(queriesAtOnce * scoreStride);
    sums.resize(queriesAtOnce * paddedWidth);

    const auto width = static_cast<float>(shape.width);
    const float top = std::floor(std::sqrt(1e9F / width));
    const float scale =
        roundRows(inputs.queries, shape.queries, shape.width, top, words, valueSteps.data(), queries.data()) *
        roundRows(inputs.keys, shape.keys, shape.width, top, words, valueSteps.data(), keyRows.data()) *
        std::numbers::log2e_v<float> / std::sqrt(width);
    for (std::size_t first = 0; first < paddedKeys; first += columns) {
        for (std::size_t word = 0; word < words; ++word) {
            Word* line = &keys[first * words + word * columns];
            const Word* from = &keyRows[first * words + word];
            for (std::size_t key = 0; key < columns; ++key) {
                line[key] = from[key * words];
            }
        }
    }
    packValues(inputs.values, shape.keys, shape.width, columns, keyWords, valueSteps.data(), values.data());

    std::array<float, queriesAtOnce> totals{};
    for (std::size_t first = 0; first < shape.queries; first += queriesAtOnce) {
        const std::size_t count = std::min(queriesAtOnce, shape.queries - first);
        kernel.ofShorts({&queries[first * words], count, words, words, keys.data(), keyPanels,
                         words * columns, scores.data(), scoreStride});
        for (std::size_t row = 0; row < count; ++row) {
            totals[row] =
                weigh(&scores[row * scoreStride], shape.keys, keyWords, scale, &weights[row * weightStride]);
        }
        for (std::size_t word = 0; word < keyWords; word += keysPerSum / 2) {
            kernel.ofShorts({&weights[word], count, weightStride, std::min(keysPerSum / 2, keyWords - word),
                             &values[word * columns], valuePanels, keyWords * columns, sums.data(),
                             paddedWidth, word > 0});
        }
        for (std::size_t row = 0; row < count; ++row) {
            scaleRow(&sums[row * paddedWidth], valueSteps.data(), 1 / totals[row], shape.width,
                     output.first + (first + row) * output.stride);
        }
    }
}

} // namespace crosscap::loops
