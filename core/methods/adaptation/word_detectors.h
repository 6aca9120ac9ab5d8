#pragma once

#include "methods/adaptation/options.h"
#include "methods/training_data.h"
#include "tensors/compute.h"

namespace crosscap {

struct Image;

/// For each word of `vocabulary`, in how many of `captions` it is a noun, verb or adjective, added to
/// `counts`.
void countVisualWords(const Vocabulary& vocabulary, std::span<const Caption> captions,
                      std::vector<std::int64_t>& counts);

/// [images, words]: the share of each image's captions that have the word. `columns` gives each word of the
/// vocabulary its column, or -1.
Tensor wordShares(std::span<const std::vector<Caption>> captionsOfImages,
                  const std::vector<std::int64_t>& columns, std::int64_t words);

inline constexpr std::size_t colourBins = 54;

/// Square roots of the shares of 48 colours and 6 greys. The middle, where the subject tends to be, counts
/// most.
std::vector<float> colourHistogram(const Image& image);

/// What linear detectors, fitted on the source pairs, see in the target's images.
struct Detections {
    WordIds words; ///< the visual words that the source captions and the target's sentences share
    Tensor scores; ///< [target images, words] on the CPU, each column with mean 0
    std::size_t withoutColours = 0; ///< images whose picture could not be read, such as precomputed ones
};

/// Ridge regression from the pooled features and the colour histogram to wordShares().
/// The result is empty if no visual word is shared.
Detections detectWords(const TrainingData& data, const Vocabulary& vocabulary,
                       const PseudoPairOptions& options, const Job& job);

} // namespace crosscap
