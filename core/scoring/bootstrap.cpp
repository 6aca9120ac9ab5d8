#include "scoring/bootstrap.h"

#include "support/parallel.h"
#include "support/random.h"
#include "support/vectorized.h"

#include <algorithm>

namespace crosscap {
namespace {

/// `first + weight * second`, for the keys of both.
Scores combined(const Scores& first, const Scores& second, double weight) {
    Scores result;
    for (const auto& [key, value] : first) {
        if (const auto other = second.find(key); other != second.end()) {
            result[key] = value + weight * other->second;
        }
    }
    return result;
}

Scores meanOf(const std::vector<Scores>& all) {
    Scores mean = all.at(0);
    for (const Scores& next : std::span(all).subspan(1)) {
        mean = combined(mean, next, 1);
    }
    for (auto& [key, value] : mean) {
        value /= static_cast<double>(all.size());
    }
    return mean;
}

/// How often each of `count` things comes in as many draws with replacement.
std::vector<double> timesDrawn(std::size_t count, Random& random) {
    std::vector<double> times(count);
    for (std::size_t draw = 0; draw < count; ++draw) {
        ++times[random.below(count)];
    }
    return times;
}

CROSSCAP_VECTORIZED void addRows(const double* rows, std::span<const double> times, std::span<double> sums) {
    for (const double factor : times) {
#pragma omp simd
        for (std::size_t column = 0; column < sums.size(); ++column) {
            sums[column] += factor * rows[column];
        }
        rows += sums.size();
    }
}

/// The runs of one side of a comparison.
class Side {
public:
    Side(SeedSheets seeds, const Scores& wanted, double sign) : sign_(sign) {
        for (const ScoreSheet& sheet : seeds) {
            const std::vector<std::string> keys = sheet.keys();
            seeds_.push_back({&sheet, sheet.joinedRows(), mapped(wanted, [&](const auto& score) {
                                  return std::ranges::find(keys, score.first) - keys.begin();
                              })});
        }
    }

    /// Adds the mean scores of a draw of its seeds, on images that count so many times each.
    void addDraw(const std::vector<double>& ofImages, Random& random, std::span<double> totals) const {
        const std::vector<double> ofSeeds = timesDrawn(seeds_.size(), random);
        for (std::size_t index = 0; index < seeds_.size(); ++index) {
            if (ofSeeds[index] == 0 || ofImages.empty()) {
                continue;
            }
            const auto& [sheet, rows, places] = seeds_[index];
            std::vector<double> sums(rows.size() / ofImages.size());
            addRows(rows.data(), ofImages, sums);
            const std::vector<double> scores = sheet->ofSums(sums);
            for (std::size_t key = 0; key < totals.size(); ++key) {
                totals[key] +=
                    sign_ * ofSeeds[index] / static_cast<double>(seeds_.size()) * scores[places[key]];
            }
        }
    }

private:
    struct Seed {
        const ScoreSheet* sheet;
        std::vector<double> rows;
        std::vector<std::ptrdiff_t> places; ///< of the wanted scores among its own
    };
    std::vector<Seed> seeds_;
    double sign_;
};

std::size_t imagesOf(SeedSheets first, SeedSheets second) {
    const auto differs = [&](const ScoreSheet& sheet) { return sheet.size() != first.front().size(); };
    if (first.empty() || second.empty() || std::ranges::any_of(first, differs) ||
        std::ranges::any_of(second, differs)) {
        throw std::invalid_argument("a bootstrap needs runs that were scored on the same images");
    }
    return first.front().size();
}

/// For each key of `wanted`, the sum over the sides in each resample, sorted.
std::map<std::string, std::vector<double>> resample(const Scores& wanted, const std::vector<Side>& sides,
                                                    std::size_t images, const Job& job,
                                                    const BootstrapOptions& options) {
    std::vector samples(options.resamples, std::vector<double>(wanted.size()));
    parallelFor(samples.size(), [&](std::size_t index) {
        job.throwIfStopped();
        Random random(options.seed, index);
        const std::vector<double> ofImages = timesDrawn(images, random);
        for (const Side& side : sides) {
            side.addDraw(ofImages, random, samples[index]);
        }
    });
    std::map<std::string, std::vector<double>> byKey;
    for (const auto& [key, value] : wanted) {
        const std::size_t place = byKey.size();
        std::ranges::sort(byKey[key] = mapped(samples, [&](const auto& sample) { return sample[place]; }));
    }
    return byKey;
}

Interval middle95(const std::vector<double>& sorted) {
    const auto outside = static_cast<std::size_t>(0.025 * static_cast<double>(sorted.size() - 1));
    return {sorted.at(outside), sorted.at(sorted.size() - 1 - outside)};
}

double twoSidedP(const std::vector<double>& sorted) {
    // Differences this small are rounding, and count for both sides.
    constexpr double tie = 1e-12;
    const auto notAbove = std::ranges::upper_bound(sorted, tie) - sorted.begin();
    const auto notBelow = sorted.end() - std::ranges::lower_bound(sorted, -tie);
    return std::min(1.0, 2 * static_cast<double>(std::min(notAbove, notBelow) + 1) /
                             static_cast<double>(sorted.size() + 1));
}

} // namespace

Scores meanScores(SeedSheets seeds) {
    const std::vector<Scores> all = mapped(seeds, &ScoreSheet::corpus);
    return meanOf(all);
}

Intervals bootstrapIntervals(SeedSheets seeds, const Job& job, const BootstrapOptions& options) {
    const std::size_t images = imagesOf(seeds, seeds);
    const Scores means = meanScores(seeds);
    Intervals intervals;
    for (const auto& [key, values] : resample(means, {Side(seeds, means, 1)}, images, job, options)) {
        intervals[key] = middle95(values);
    }
    return intervals;
}

Differences pairedTest(SeedSheets first, SeedSheets second, const Job& job, const BootstrapOptions& options) {
    const std::size_t images = imagesOf(first, second);
    const Scores leads = combined(meanScores(first), meanScores(second), -1);
    Differences differences;
    for (const auto& [key, values] :
         resample(leads, {Side(first, leads, 1), Side(second, leads, -1)}, images, job, options)) {
        differences[key] = {leads.at(key), middle95(values), twoSidedP(values)};
    }
    return differences;
}

} // namespace crosscap
