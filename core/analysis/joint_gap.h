#pragma once

#include "analysis/gap_sample.h"

namespace crosscap {

/// How many points of each kind a domain gives unless more are asked for. Each takes a large model's time.
inline constexpr std::int64_t usualJointSamples = 300;

struct CoveredPicture {
    GapPoint picture;
    GapPoint sentence; ///< its nearest
    float cosine = 0;
};

/// How well one domain's sentences cover another's pictures.
struct CoverageCell {
    double meanCosine = 0;             ///< of each picture with its nearest sentence, which is never its own
    std::vector<CoveredPicture> worst; ///< the worst first
};

struct Coverage {
    GapSample sample;          ///< of the space Joint
    std::size_t sentences = 0; ///< from each domain that has any: equally many, so that the cells compare
    /// By the domain of the sentences, then by that of the pictures. Nothing where either has none.
    std::vector<std::vector<std::optional<CoverageCell>>> cells;
};

Coverage measureCoverage(const Workspace& workspace, const GapOptions& options, const Job& job);

/// The same points, for a map. Each kind has its own mean taken off: as they are, all pictures lie far from
/// all sentences, whatever they show.
GapVectors jointMapVectors(const Workspace& workspace, const GapOptions& options, const Job& job);

} // namespace crosscap
