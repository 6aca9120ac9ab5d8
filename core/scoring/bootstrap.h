#pragma once

#include "scoring/score_sheet.h"
#include "support/job.h"

#include <cstdint>
#include <map>
#include <span>

namespace crosscap {

struct BootstrapOptions {
    std::size_t resamples = 2000;
    std::uint64_t seed = 0;
};

/// The middle 95% of the resampled values.
struct Interval {
    double low = 0;
    double high = 0;
};

/// The first method's score minus the second's.
struct Difference {
    double value = 0;
    Interval interval;
    double p = 1; ///< two-sided, of no difference; never below 2 / (resamples + 1)

    /// Whether p is the least that the usual number of resamples can give, and so only a bound.
    bool pIsBound() const { return p * static_cast<double>(BootstrapOptions().resamples + 1) < 2.5; }
};

using Intervals = std::map<std::string, Interval>;
using Differences = std::map<std::string, Difference>;

/// One method's runs on the same images, a sheet for each seed. Its score is the mean of theirs.
using SeedSheets = std::span<const ScoreSheet>;

/// The scores that every seed has.
Scores meanScores(SeedSheets seeds);

/// Percentile bootstrap over the images and, where there are several, the seeds.
/// CIDEr-D keeps the document frequencies of the whole set.
Intervals bootstrapIntervals(SeedSheets seeds, const Job& job = {}, const BootstrapOptions& options = {});

/// Paired bootstrap (Koehn 2004): both methods get the same draw of images, and each its own draw of seeds.
/// Covers the scores that both have.
Differences pairedTest(SeedSheets first, SeedSheets second, const Job& job = {},
                       const BootstrapOptions& options = {});

} // namespace crosscap
