#pragma once

#include "gap/word_statistics.h"
#include "support/job.h"
#include "support/matrix.h"

namespace crosscap {

/// Lloyd's algorithm. A centre that no point is nearest to stays where it is.
Matrix refinedCentres(const Matrix& points, Matrix centres, int rounds, const Job& job);

struct Cluster {
    std::string name; ///< the words that best tell its points from the others
    std::vector<std::size_t> points;
};

/// Up to `count` clusters by k-means++, of points that each have some `words`. Those that would be named by
/// the same words are merged.
std::vector<Cluster> namedClusters(Matrix points, const std::vector<std::vector<std::string>>& words,
                                   std::size_t count, const Job& job);

} // namespace crosscap
