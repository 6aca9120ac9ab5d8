#include "tensors/loops/attention.h"

#include "support/vectorized.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

// Weights are held as [keys, queries], so that a softmax runs down the columns, a query in each vector lane.
namespace crosscap::loops {
namespace {

constexpr float hidden = -1e30F; ///< the score of a key that a query may not see
constexpr std::size_t lanes = 8;
using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;
using WideLanes [[gnu::vector_size(2 * sizeof(Lanes))]] = float;

/// A scratch matrix whose rows are whole vectors. What lies past a row's end never reaches a result.
struct Sheet {
    AlignedVector<float> values;
    std::size_t rows = 0;
    std::size_t stride = 0;

    void reshape(std::size_t rowCount, std::size_t columns) {
        rows = rowCount;
        stride = (columns + lanes - 1) / lanes * lanes;
        values.resize(std::max(values.size(), rows * stride));
    }
    float* row(std::size_t index) { return values.data() + index * stride; }
    const float* row(std::size_t index) const { return values.data() + index * stride; }
};

struct Scratch {
    Sheet queries;
    Sheet keys;
    Sheet values;
    Sheet ofOutput;
    Sheet turned; ///< the queries, or the output's gradient, as [width, queries]
    Sheet weights;
    Sheet ofWeights;
    Sheet result;
};

Scratch& threadScratch() {
    thread_local Scratch scratch;
    return scratch;
}

/// The left factor of a product, which is read one number at a time and so may be a transpose.
struct Factor {
    const float* values;
    std::size_t rows;
    std::size_t rowStep;
    std::size_t columnStep;
};

Factor straight(const Sheet& sheet) {
    return {sheet.values.data(), sheet.rows, sheet.stride, 1};
}

Factor transposed(const Sheet& sheet, std::size_t columns) {
    return {sheet.values.data(), columns, 1, sheet.stride};
}

template <std::size_t Rows, std::size_t Vectors, bool Wide>
[[gnu::always_inline]] inline void multiplyBlock(const Factor& left, std::size_t row, const Sheet& right,
                                                 std::size_t column, Sheet& result) {
    using Vector = std::conditional_t<Wide, WideLanes, Lanes>;
    constexpr std::size_t width = sizeof(Vector) / sizeof(float);
    std::array<std::array<Vector, Vectors>, Rows> sums{};
    const float* factors = left.values + row * left.rowStep;
    const float* others = right.row(0) + column;
    for (std::size_t inner = right.rows; inner > 0;
         --inner, factors += left.columnStep, others += right.stride) {
#pragma GCC unroll 2
        for (std::size_t part = 0; part < Vectors; ++part) {
            Vector loaded;
            std::memcpy(&loaded, others + part * width, sizeof loaded);
#pragma GCC unroll 4
            for (std::size_t offset = 0; offset < Rows; ++offset) {
                sums[offset][part] += factors[offset * left.rowStep] * loaded;
            }
        }
    }
#pragma GCC unroll 4
    for (std::size_t offset = 0; offset < Rows; ++offset) {
#pragma GCC unroll 2
        for (std::size_t part = 0; part < Vectors; ++part) {
            const Vector sum = sums[offset][part];
            std::memcpy(result.row(row + offset) + column + part * width, &sum, sizeof sum);
        }
    }
}

template <std::size_t Rows>
[[gnu::always_inline]] inline void multiplyRows(const Factor& left, std::size_t row, const Sheet& right,
                                                Sheet& result) {
    std::size_t column = 0;
    for (; CROSSCAP_HAS_WIDE_VECTORS && column + 4 * lanes <= right.stride; column += 4 * lanes) {
        multiplyBlock<Rows, 2, true>(left, row, right, column, result);
    }
    for (; column + 2 * lanes <= right.stride; column += 2 * lanes) {
        multiplyBlock<Rows, 2, false>(left, row, right, column, result);
    }
    if (column < right.stride) {
        multiplyBlock<Rows, 1, false>(left, row, right, column, result);
    }
}

CROSSCAP_VECTORIZED void multiply(const Factor left, const Sheet& right, Sheet& result) {
    result.reshape(left.rows, right.stride);
    std::size_t row = 0;
    for (; row + 4 <= left.rows; row += 4) {
        multiplyRows<4>(left, row, right, result);
    }
    for (; row < left.rows; ++row) {
        multiplyRows<1>(left, row, right, result);
    }
}

template <class Element>
CROSSCAP_VECTORIZED void load(HeadRows<Element> from, std::size_t rows, std::size_t width, float scale,
                              Sheet& to) {
    to.reshape(rows, width);
    for (std::size_t row = 0; row < rows; ++row) {
        const Element* source = from.first + row * from.stride;
        float* target = to.row(row);
#pragma omp simd
        for (std::size_t column = 0; column < width; ++column) {
            target[column] = widened(source[column]) * scale;
        }
    }
}

template <class Element>
CROSSCAP_VECTORIZED void store(const Sheet& from, std::size_t width, float scale, HeadRows<Element> to) {
    for (std::size_t row = 0; row < from.rows; ++row) {
        const float* source = from.row(row);
        Element* target = to.first + row * to.stride;
#pragma omp simd
        for (std::size_t column = 0; column < width; ++column) {
            put(target[column], source[column] * scale);
        }
    }
}

CROSSCAP_VECTORIZED void turn(const Sheet& from, std::size_t width, Sheet& to) {
    to.reshape(width, from.rows);
    const std::size_t stride = to.stride;
    for (std::size_t first = 0; first < from.rows; first += lanes) {
        const auto rowAt = [&](std::size_t lane) { return from.row(std::min(first + lane, from.rows - 1)); };
        const std::array rows{rowAt(0), rowAt(1), rowAt(2), rowAt(3), rowAt(4), rowAt(5), rowAt(6), rowAt(7)};
        float* target = to.row(0) + first;
        for (std::size_t column = 0; column < width; ++column) {
            const Lanes values{rows[0][column], rows[1][column], rows[2][column], rows[3][column],
                               rows[4][column], rows[5][column], rows[6][column], rows[7][column]};
            std::memcpy(target + column * stride, &values, sizeof values);
        }
    }
}

CROSSCAP_VECTORIZED void softmaxOfColumns(Sheet& scores) {
    for (std::size_t first = 0; first < scores.stride; first += lanes) {
        std::array<float, lanes> largest;
        std::copy_n(scores.row(0) + first, lanes, largest.begin());
        for (std::size_t key = 1; key < scores.rows; ++key) {
            const float* row = scores.row(key) + first;
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                largest[lane] = row[lane] > largest[lane] ? row[lane] : largest[lane];
            }
        }
        std::array<float, lanes> sums{};
        for (std::size_t key = 0; key < scores.rows; ++key) {
            float* row = scores.row(key) + first;
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                row[lane] = expOfNegative(largest[lane] - row[lane]);
                sums[lane] += row[lane];
            }
        }
        for (std::size_t key = 0; key < scores.rows; ++key) {
            float* row = scores.row(key) + first;
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                row[lane] /= sums[lane];
            }
        }
    }
}

/// Turns the gradient of the weights into that of the scores.
CROSSCAP_VECTORIZED void softmaxBackward(const Sheet& weights, Sheet& gradient) {
    for (std::size_t first = 0; first < weights.stride; first += lanes) {
        std::array<float, lanes> means{};
        for (std::size_t key = 0; key < weights.rows; ++key) {
            const float* weight = weights.row(key) + first;
            const float* row = gradient.row(key) + first;
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                means[lane] += weight[lane] * row[lane];
            }
        }
        for (std::size_t key = 0; key < weights.rows; ++key) {
            const float* weight = weights.row(key) + first;
            float* row = gradient.row(key) + first;
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                row[lane] = weight[lane] * (row[lane] - means[lane]);
            }
        }
    }
}

float scaleOf(const HeadShape& shape) {
    return 1 / std::sqrt(static_cast<float>(shape.width));
}

/// A step of decoding: with one query, copying the keys and values would cost more than using them.
template <class Element>
CROSSCAP_VECTORIZED void attendOnce(const HeadShape& shape,
                                    const typename HeadAttention<Element>::Operands& inputs,
                                    Scratch& scratch) {
    const std::size_t width = shape.width;
    scratch.weights.reshape(1, shape.keys);
    scratch.result.reshape(1, width);
    const float* query = scratch.queries.row(0);
    float* weights = scratch.weights.row(0);
    float* result = scratch.result.row(0);
    float largest = hidden;
    for (std::size_t key = 0; key < shape.keys; ++key) {
        const Element* row = inputs.keys.first + key * inputs.keys.stride;
        Lanes sums{};
        for (std::size_t first = 0; first < width; first += lanes) {
            std::array<float, lanes> products;
#pragma omp simd
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                products[lane] = query[first + lane] * widened(row[first + lane]);
            }
            Lanes part;
            std::memcpy(&part, products.data(), sizeof part);
            sums += part;
        }
        const float score =
            ((sums[0] + sums[4]) + (sums[1] + sums[5])) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
        weights[key] = shape.keyMask == nullptr || shape.keyMask[key] ? score : hidden;
        largest = std::max(largest, weights[key]);
    }
#pragma omp simd
    for (std::size_t key = 0; key < shape.keys; ++key) {
        weights[key] = expOfNegative(largest - weights[key]);
    }
    const float total = std::accumulate(weights, weights + shape.keys, 0.0F);
    std::fill_n(result, width, 0.0F);
    for (std::size_t key = 0; key < shape.keys; ++key) {
        const Element* row = inputs.values.first + key * inputs.values.stride;
        const float weight = weights[key] / total;
#pragma omp simd
        for (std::size_t column = 0; column < width; ++column) {
            result[column] += weight * widened(row[column]);
        }
    }
}

/// Fills the queries, keys, values and weights of `scratch`.
template <class Element>
void weigh(const HeadShape& shape, const typename HeadAttention<Element>::Operands& inputs,
           Scratch& scratch) {
    load(inputs.queries, shape.queries, shape.width, scaleOf(shape), scratch.queries);
    load(inputs.keys, shape.keys, shape.width, 1, scratch.keys);
    load(inputs.values, shape.keys, shape.width, 1, scratch.values);
    turn(scratch.queries, shape.width, scratch.turned);
    multiply(straight(scratch.keys), scratch.turned, scratch.weights);
    for (std::size_t key = 0; key < shape.keys; ++key) {
        const bool masked = shape.keyMask != nullptr && !shape.keyMask[key];
        const std::size_t fromHere = std::min((shape.keys - key) * shape.queriesPerKey, shape.queries);
        const std::size_t blind = masked ? shape.queries : shape.causal ? shape.queries - fromHere : 0;
        std::fill_n(scratch.weights.row(key), blind, hidden);
    }
    softmaxOfColumns(scratch.weights);
}

} // namespace

template <class Element>
void HeadAttention<Element>::forward(const HeadShape& shape, const Operands& inputs,
                                     HeadRows<Element> output) {
    Scratch& scratch = threadScratch();
    if (shape.queries == 1 && !shape.causal && shape.width % lanes == 0) {
        load(inputs.queries, 1, shape.width, scaleOf(shape), scratch.queries);
        attendOnce<Element>(shape, inputs, scratch);
    } else {
        weigh<Element>(shape, inputs, scratch);
        multiply(transposed(scratch.weights, shape.queries), scratch.values, scratch.result);
    }
    store(scratch.result, shape.width, 1, output);
}

template <class Element>
void HeadAttention<Element>::backward(const HeadShape& shape, const Operands& inputs,
                                      HeadRows<Element> ofOutput, const Operands& gradients) {
    Scratch& scratch = threadScratch();
    weigh<Element>(shape, inputs, scratch);
    load(ofOutput, shape.queries, shape.width, 1, scratch.ofOutput);
    multiply(straight(scratch.weights), scratch.ofOutput, scratch.result);
    store(scratch.result, shape.width, 1, gradients.values);

    turn(scratch.ofOutput, shape.width, scratch.turned);
    multiply(straight(scratch.values), scratch.turned, scratch.ofWeights);
    softmaxBackward(scratch.weights, scratch.ofWeights);
    multiply(straight(scratch.ofWeights), scratch.queries, scratch.result);
    store(scratch.result, shape.width, 1, gradients.keys);
    multiply(transposed(scratch.ofWeights, shape.queries), scratch.keys, scratch.result);
    store(scratch.result, shape.width, scaleOf(shape), gradients.queries);
}

template struct HeadAttention<float>;
template struct HeadAttention<Bf16>;

CROSSCAP_VECTORIZED void attendOnce(const float* query, std::size_t width, std::span<const KeyAndValue> seen,
                                    float* weights, float* output) {
    const float scale = 1 / std::sqrt(static_cast<float>(width));
    const std::size_t count = seen.size();
    const std::size_t whole = width / lanes * lanes;
    float largest = hidden;
    for (std::size_t row = 0; row < count; ++row) {
        const float* key = seen[row].key;
        Lanes sums{};
        for (std::size_t column = 0; column < whole; column += lanes) {
            Lanes ofQuery;
            Lanes ofKey;
            std::memcpy(&ofQuery, query + column, sizeof(Lanes));
            std::memcpy(&ofKey, key + column, sizeof(Lanes));
            sums += ofQuery * ofKey;
        }
        sums += __builtin_shufflevector(sums, sums, 4, 5, 6, 7, 0, 1, 2, 3);
        sums += __builtin_shufflevector(sums, sums, 2, 3, 0, 1, 6, 7, 4, 5);
        weights[row] =
            scale * std::inner_product(query + whole, query + width, key + whole, sums[0] + sums[1]);
        largest = std::max(largest, weights[row]);
    }
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (std::size_t row = 0; row < count; ++row) {
        weights[row] = expOfNegative(largest - weights[row]);
        total += weights[row];
    }
    std::fill_n(output, width, 0.0F);
    for (std::size_t row = 0; row < count; ++row) {
        weights[row] /= total;
        const float weight = weights[row];
        const float* value = seen[row].value;
#pragma omp simd
        for (std::size_t column = 0; column < width; ++column) {
            output[column] += weight * value[column];
        }
    }
}

} // namespace crosscap::loops
