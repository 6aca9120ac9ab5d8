#include "scoring/bootstrap.h"

#include "support/parallel.h"
#include "support/random.h"

#include <algorithm>

namespace crosscap {
namespace {

using Indices = std::vector<std::size_t>;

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

Indices drawWithReplacement(std::size_t count, Random& random) {
    Indices drawn(count);
    std::ranges::generate(drawn, [&] { return random.below(count); });
    return drawn;
}

Scores ofDrawnSeeds(SeedSheets seeds, const Indices& images, Random& random) {
    const std::vector<Scores> drawn =
        mapped(drawWithReplacement(seeds.size(), random),
               [&](const std::size_t seed) { return seeds[seed].ofImages(images); });
    return meanOf(drawn);
}

std::size_t imagesOf(SeedSheets first, SeedSheets second) {
    const auto differs = [&](const ScoreSheet& sheet) { return sheet.size() != first.front().size(); };
    if (first.empty() || second.empty() || std::ranges::any_of(first, differs) ||
        std::ranges::any_of(second, differs)) {
        throw std::invalid_argument("a bootstrap needs runs that were scored on the same images");
    }
    return first.front().size();
}

template <class Statistic>
std::vector<Scores> resample(std::size_t images, const Job& job, const BootstrapOptions& options,
                             const Statistic& statistic) {
    std::vector<Scores> samples(options.resamples);
    parallelFor(samples.size(), [&](std::size_t index) {
        job.throwIfStopped();
        Random random(options.seed, index);
        const Indices drawn = drawWithReplacement(images, random);
        samples[index] = statistic(drawn, random);
    });
    return samples;
}

std::vector<double> sortedValues(const std::vector<Scores>& samples, const std::string& key) {
    std::vector<double> values = mapped(samples, [&](const Scores& sample) { return sample.at(key); });
    std::ranges::sort(values);
    return values;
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
    const std::vector<Scores> samples =
        resample(imagesOf(seeds, seeds), job, options,
                 [&](const Indices& images, Random& random) { return ofDrawnSeeds(seeds, images, random); });
    Intervals intervals;
    for (const auto& [key, value] : meanScores(seeds)) {
        intervals[key] = middle95(sortedValues(samples, key));
    }
    return intervals;
}

Differences pairedTest(SeedSheets first, SeedSheets second, const Job& job, const BootstrapOptions& options) {
    const std::vector<Scores> samples =
        resample(imagesOf(first, second), job, options, [&](const Indices& images, Random& random) {
            const Scores ofFirst = ofDrawnSeeds(first, images, random);
            return combined(ofFirst, ofDrawnSeeds(second, images, random), -1);
        });
    Differences differences;
    for (const auto& [key, value] : combined(meanScores(first), meanScores(second), -1)) {
        const std::vector<double> values = sortedValues(samples, key);
        differences[key] = {value, middle95(values), twoSidedP(values)};
    }
    return differences;
}

} // namespace crosscap
