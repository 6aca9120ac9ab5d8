#pragma once

#include "analysis/gap_sample.h"
#include "gap/projection.h"
#include "gap/word_statistics.h"

#include <array>

namespace crosscap {

/// The gap between every two domains in one space, from samples of one size and with one bandwidth.
struct GapMatrix {
    GapOptions options;
    GapSample sample;
    std::size_t sampleSize = 0; ///< 0 if fewer than two domains have points
    /// Its cells are by index into `sample.domains`, and NaN for a domain without points. A witness is in the
    /// order of GapSample::indicesOf.
    MmdMatrix mmd;
    std::optional<double> variance; ///< scaledVariance of the cells of one triangle

    std::vector<std::string> notes() const;
};

/// Throws InputError for fewer than two domains.
GapMatrix measureGap(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                     const Job& job);

struct TypicalPoint {
    GapPoint point;
    double witness = 0;
};

struct NearPoints {
    GapPoint first;
    GapPoint second;
    double distance = 0;
};

/// What makes the gap between two domains. Words are counted in all captions of the sampled images.
struct GapExplanation {
    std::array<std::size_t, 2> domains{};
    std::array<std::vector<TypicalPoint>, 2> typical;   ///< of each side, most typical first
    std::vector<NearPoints> closest;                    ///< across the gap
    std::array<std::vector<WordContrast>, 2> telltales; ///< the tokens that most mark each side
    VennWords venn;                                     ///< of visual words
};

/// Throws InputError unless `matrix` has a value for these two different domains.
GapExplanation explainGap(const Workspace& workspace, const GapMatrix& matrix, std::size_t first,
                          std::size_t second, const Job& job);

struct GapMap {
    std::shared_ptr<const GapSample> sample;
    Projection projection; ///< a row of its map for each point
};

/// Is shown each state of the map, as MapObserver is.
using GapMapObserver = std::function<void(const std::shared_ptr<const GapSample>&, const Matrix&)>;

/// A map of up to `options.samples` points from each domain. t-SNE maps are cached.
GapMap mapDomains(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                  const ProjectionOptions& projection, const Job& job, const GapMapObserver& observer = {});

/// The points whose caption holds the tokens of `phrase` in a row, ascending.
std::vector<GapPoint> findCaptions(const GapSample& sample, const std::string& phrase, const Job& job);

} // namespace crosscap
