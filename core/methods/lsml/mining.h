#pragma once

#include "methods/lsml/options.h"
#include "methods/training_data.h"
#include "support/random.h"

#include <span>
#include <vector>

namespace crosscap {

/// One anchor's choices, as indices of candidates. Both are empty unless it has a positive and a negative.
struct Mined {
    std::vector<std::size_t> positives;
    std::vector<std::size_t> negatives;
};

/// One anchor's thresholds for the candidates of each source, given its `similarities` to them. Under
/// quantiles a tie goes to the negatives, so a source with which it shares nothing gives it no positive.
std::vector<Thresholds> thresholdsBySource(const Sample& anchor, std::span<const Sample> candidates,
                                           std::span<const float> similarities, const LsmlOptions& options);

/// "Crossing the Gap", equation 11: for each anchor a uniform sample of its positives and of its negatives.
/// `similarity` is [anchors, candidates]. An image is never its own positive or negative.
std::vector<Mined> mineTriplets(std::span<const Sample> anchors, std::span<const Sample> candidates,
                                const Matrix& similarity, Pool pool, const LsmlOptions& options,
                                Random& random);

} // namespace crosscap
