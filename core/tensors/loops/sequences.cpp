#include "tensors/loops/sequences.h"

#include "support/vectorized.h"

#include <algorithm>
#include <array>

namespace crosscap::loops {
namespace {

[[gnu::always_inline]] inline float squashed(float x) {
    return 2 * logistic(2 * x) - 1; // tanh
}

/// Keeps the cell's content at first, as in lstmStep().
constexpr float forgetBias = 1;

template <class Element>
CROSSCAP_VECTORIZED void cellLoop(const Element* gates, const float* cell, Element* hidden, float* nextCell,
                                  std::size_t width) {
#pragma omp simd
    for (std::size_t unit = 0; unit < width; ++unit) {
        const float next = logistic(widened(gates[width + unit]) + forgetBias) * cell[unit] +
                           logistic(widened(gates[unit])) * squashed(widened(gates[2 * width + unit]));
        nextCell[unit] = next;
        put(hidden[unit], logistic(widened(gates[3 * width + unit])) * squashed(next));
    }
}

template <class Element>
CROSSCAP_VECTORIZED void cellBackwardLoop(const Element* gates, const float* cell, const Element* ofHidden,
                                          const float* ofNextCell, Element* ofGates, float* ofCell,
                                          std::size_t width) {
#pragma omp simd
    for (std::size_t unit = 0; unit < width; ++unit) {
        const float input = logistic(widened(gates[unit]));
        const float forget = logistic(widened(gates[width + unit]) + forgetBias);
        const float fresh = squashed(widened(gates[2 * width + unit]));
        const float output = logistic(widened(gates[3 * width + unit]));
        const float shown = squashed(forget * cell[unit] + input * fresh);
        const float ofNext = ofNextCell[unit] + widened(ofHidden[unit]) * output * (1 - shown * shown);
        put(ofGates[unit], ofNext * fresh * input * (1 - input));
        put(ofGates[width + unit], ofNext * cell[unit] * forget * (1 - forget));
        put(ofGates[2 * width + unit], ofNext * input * (1 - fresh * fresh));
        put(ofGates[3 * width + unit], widened(ofHidden[unit]) * shown * output * (1 - output));
        ofCell[unit] = ofNext * forget;
    }
}

template <class Element>
CROSSCAP_VECTORIZED void windowLoop(std::span<const Element* const> terms, std::int32_t start, float* best,
                                    std::int32_t* winners, std::size_t filters) {
    constexpr std::size_t filtersAtOnce = 256;
    for (std::size_t first = 0; first < filters; first += filtersAtOnce) {
        const std::size_t count = std::min(filtersAtOnce, filters - first);
        std::array<float, filtersAtOnce> sums{};
        for (const Element* term : terms) {
#pragma omp simd
            for (std::size_t filter = 0; filter < count; ++filter) {
                sums[filter] += widened(term[first + filter]);
            }
        }
#pragma omp simd
        for (std::size_t filter = 0; filter < count; ++filter) {
            const bool wins = sums[filter] > best[first + filter];
            winners[first + filter] = wins ? start : winners[first + filter];
            best[first + filter] = wins ? sums[filter] : best[first + filter];
        }
    }
}

[[gnu::always_inline]] inline void tapColumns(std::span<const WordShare> shares, const float* weights,
                                              const float* words, float* ofWeights, float* ofWords,
                                              std::size_t columns) {
    std::array<float, columnsPerTapTask> sums{};
    for (const WordShare& share : shares) {
        const std::size_t row = share.word * columns;
        const float gradient = share.gradient;
#pragma omp simd
        for (std::size_t column = 0; column < columns; ++column) {
            sums[column] += gradient * words[row + column];
            ofWords[row + column] += gradient * weights[column];
        }
    }
    std::copy_n(sums.begin(), columns, ofWeights);
}

} // namespace

CROSSCAP_VECTORIZED void tapBackward(std::span<const WordShare> shares, const float* weights,
                                     const float* words, float* ofWeights, float* ofWords,
                                     std::size_t columns) {
    if (columns == columnsPerTapTask) { // a known length is unrolled
        tapColumns(shares, weights, words, ofWeights, ofWords, columnsPerTapTask);
    } else {
        tapColumns(shares, weights, words, ofWeights, ofWords, columns);
    }
}

template <class Element>
void Sequences<Element>::lstmCell(const Element* gates, const float* cell, Element* hidden, float* nextCell,
                                  std::size_t width) {
    cellLoop(gates, cell, hidden, nextCell, width);
}

template <class Element>
void Sequences<Element>::lstmCellBackward(const Element* gates, const float* cell, const Element* ofHidden,
                                          const float* ofNextCell, Element* ofGates, float* ofCell,
                                          std::size_t width) {
    cellBackwardLoop(gates, cell, ofHidden, ofNextCell, ofGates, ofCell, width);
}

template <class Element>
void Sequences<Element>::offerWindow(std::span<const Element* const> terms, std::int32_t start, float* best,
                                     std::int32_t* winners, std::size_t filters) {
    windowLoop(terms, start, best, winners, filters);
}

template struct Sequences<float>;
template struct Sequences<Bf16>;

} // namespace crosscap::loops
