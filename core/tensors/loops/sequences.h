#pragma once

#include "tensors/loops/elements.h"

#include <cstddef>
#include <span>

// Of the layers that read a sentence word by word, or window by window.
namespace crosscap::loops {

template <class Element>
struct Sequences {
    /// `gates` is [4, width]: input, forget, new, output.
    static void lstmCell(const Element* gates, const float* cell, Element* hidden, float* nextCell,
                         std::size_t width);
    static void lstmCellBackward(const Element* gates, const float* cell, const Element* ofHidden,
                                 const float* ofNextCell, Element* ofGates, float* ofCell, std::size_t width);

    /// Where the sum of `terms` passes `best`, it takes that place, and `start` that of the winner.
    static void offerWindow(std::span<const Element* const> terms, std::int32_t start, float* best,
                            std::int32_t* winners, std::size_t filters);
};

/// What reaches one tap of one filter through one word.
struct WordShare {
    std::int32_t word = 0;
    float gradient = 0;
};

inline constexpr std::size_t columnsPerTapTask = 64;

/// The gradients of some columns of a tap's weights, and of the same [words, columns] of the words' vectors.
/// It sets the first, and adds to the second.
void tapBackward(std::span<const WordShare> shares, const float* weights, const float* words,
                 float* ofWeights, float* ofWords, std::size_t columns);

} // namespace crosscap::loops
