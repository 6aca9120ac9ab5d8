#include "analysis/failures/chance.h"

#include "support/parallel.h"
#include "support/random.h"

namespace crosscap {
namespace {

using Figures = std::vector<double>;

/// With a mean of 0 and a variance of 1, unless all are equal. Ties share their rank.
Figures standardRanks(const Figures& values) {
    Figures sorted = values;
    std::ranges::sort(sorted);
    const auto count = static_cast<double>(values.size());
    Figures ranks = mapped(values, [&](double value) {
        const auto ties = std::ranges::equal_range(sorted, value);
        return static_cast<double>((ties.begin() - sorted.begin()) - (sorted.end() - ties.end()));
    });
    const double deviation =
        std::sqrt(std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0) / count);
    for (double& rank : ranks) {
        rank = deviation > 0 ? rank / deviation : 0;
    }
    return ranks;
}

/// `statistic` is large for a kind that stands out, and `permute` draws values under which none does.
std::vector<bool> beyondChance(std::size_t kinds, const Figures& values,
                               const std::function<double(std::size_t kind, const Figures&)>& statistic,
                               const std::function<void(Figures&, Random&)>& permute, const Job& job) {
    constexpr std::size_t permutations = 999;
    constexpr std::size_t mostAsExtreme = 49;
    Figures extremes(permutations);
    parallelFor(permutations, [&](std::size_t draw) {
        job.throwIfStopped();
        Random random(0, draw);
        Figures permuted = values;
        permute(permuted, random);
        for (std::size_t kind = 0; kind < kinds; ++kind) {
            extremes[draw] = std::max(extremes[draw], statistic(kind, permuted));
        }
    });
    std::ranges::sort(extremes, std::greater());
    constexpr double rounding = 1e-9;
    return mapped(firstIndices(kinds), [&](std::size_t kind) {
        return statistic(kind, values) > extremes[mostAsExtreme] + rounding;
    });
}

} // namespace

double meanAt(const Figures& values, const ImagePlaces& places) {
    double sum = 0;
    for (const std::size_t place : places) {
        sum += values[place];
    }
    return sum / static_cast<double>(places.size());
}

std::vector<bool> rankLow(const std::vector<PictureKind>& kinds, const Figures& values, const Job& job) {
    const auto lowness = [&](std::size_t kind, const Figures& ranks) {
        const auto size = static_cast<double>(kinds[kind].images.size());
        const double rest = 1 - size / static_cast<double>(ranks.size());
        return rest > 0 ? -meanAt(ranks, kinds[kind].images) * std::sqrt(size / rest) : 0;
    };
    return beyondChance(
        kinds.size(), standardRanks(values), lowness,
        [](Figures& ranks, Random& random) { random.shuffle(ranks); }, job);
}

std::vector<bool> differFromZero(const std::vector<PictureKind>& kinds, const Figures& differences,
                                 const Job& job) {
    const Figures squares = mapped(differences, [](double difference) { return difference * difference; });
    const Figures errors = mapped(kinds, [&](const PictureKind& kind) {
        return std::sqrt(meanAt(squares, kind.images) / static_cast<double>(kind.images.size()));
    });
    const auto size = [&](std::size_t kind, const Figures& flipped) {
        return errors[kind] > 0 ? std::abs(meanAt(flipped, kinds[kind].images)) / errors[kind] : 0;
    };
    const auto flip = [](Figures& values, Random& random) {
        for (double& value : values) {
            value *= random.below(2) == 0 ? 1 : -1;
        }
    };
    return beyondChance(kinds.size(), differences, size, flip, job);
}

std::pair<double, double> rankCorrelation(const Figures& first, const Figures& second) {
    const Figures one = standardRanks(first);
    const Figures other = standardRanks(second);
    const auto count = static_cast<double>(one.size());
    const double correlation = std::inner_product(one.begin(), one.end(), other.begin(), 0.0) / count;
    return {correlation, std::erfc(std::abs(correlation) * std::sqrt((count - 1) / 2))};
}

double signTest(std::size_t heads, std::size_t tails) {
    const auto tosses = static_cast<double>(heads + tails);
    double logTerm = -tosses * std::numbers::ln2;
    double tail = 0;
    for (std::size_t count = 0; count <= std::min(heads, tails); ++count) {
        tail += std::exp(logTerm);
        logTerm += std::log((tosses - static_cast<double>(count)) / static_cast<double>(count + 1));
    }
    return std::min(1.0, 2 * tail);
}

double leastRate(std::size_t count, std::size_t of) {
    constexpr double z = 1.96;
    const auto hits = static_cast<double>(count);
    const auto trials = static_cast<double>(of);
    return (hits + z * z / 2 - z * std::sqrt(hits * (trials - hits) / trials + z * z / 4)) / (trials + z * z);
}

} // namespace crosscap
