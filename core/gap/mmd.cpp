#include "gap/mmd.h"

#include "gap/kernel_sums.h"
#include "gap/linear_algebra.h"
#include "support/parallel.h"

#include <cmath>
#include <limits>
#include <numeric>

namespace crosscap {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

double populationVariance(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return squares / count;
}

/// Squared distances among at most 1024 seeded points of all the samples, each pair once.
std::vector<float> pooledDistances(const std::vector<Matrix>& samples, std::uint64_t seed) {
    constexpr std::size_t mostPoints = 1024;
    constexpr std::size_t blockSize = 256;
    std::vector<std::span<const float>> rows;
    for (const Matrix& sample : samples) {
        for (std::size_t row = 0; row < sample.rows; ++row) {
            rows.push_back(sample.row(row));
        }
    }
    Matrix points(0, samples.front().columns);
    for (const std::size_t row : sampleIndices(rows.size(), mostPoints, seed)) {
        points.values.insert(points.values.end(), rows[row].begin(), rows[row].end());
        ++points.rows;
    }
    const std::vector<float> norms = squaredNorms(points);
    std::vector<float> distances(points.rows * (points.rows - 1) / 2);
    parallelFor(blockCount(points.rows, blockSize), [&](std::size_t block) {
        const std::size_t first = block * blockSize;
        Matrix dots;
        dotProducts({points, first, blockSize}, {points, 0, first + blockSize}, dots);
        for (std::size_t row = first; row < first + dots.rows; ++row) {
            for (std::size_t column = 0; column < row; ++column) {
                float distance = norms[row] + norms[column] - 2 * dots.row(row - first)[column];
                if (distance < norms[row] / 100) {
                    distance = static_cast<float>(squaredDistance(points.row(row), points.row(column)));
                }
                distances[row * (row - 1) / 2 + column] = distance;
            }
        }
    });
    return distances;
}

/// Of the roots of `squares`; 0 if there are none.
double medianRoot(std::vector<float>& squares) {
    if (squares.empty()) {
        return 0;
    }
    const auto middle = squares.begin() + static_cast<std::ptrdiff_t>(squares.size() / 2);
    std::nth_element(squares.begin(), middle, squares.end());
    const double below = squares.size() % 2 == 0 ? *std::max_element(squares.begin(), middle) : *middle;
    return (std::sqrt(below) + std::sqrt(static_cast<double>(*middle))) / 2;
}

/// The median heuristic, on standardized samples.
double medianBandwidth(const std::vector<Matrix>& samples, std::uint64_t seed,
                       std::vector<std::string>& notes) {
    std::vector<float> distances = pooledDistances(samples, seed);
    if (const double median = medianRoot(distances); median > 0) {
        return median;
    }
    std::erase(distances, 0.0F);
    if (distances.empty()) {
        notes.emplace_back("Nearly all points are equal, so the bandwidth is the range of the data.");
        return 1;
    }
    notes.emplace_back("Most points are equal, so the bandwidth is the median of the distances above 0.");
    return medianRoot(distances);
}

/// One sample's part in a comparison.
struct Side {
    const Matrix& points;
    const KernelSums& within;
    const KernelSums& across;

    double size() const { return static_cast<double>(points.rows); }
};

class Estimator {
public:
    explicit Estimator(const MmdOptions& options) : options_(options) {}

    MmdCell compare(const Side& first, const Side& second) const {
        MmdCell cell;
        cell.mmd2 = estimate(first.within.total, second.within.total, first.across.total, first.size(),
                             second.size());
        cell.p = pValue(first, second, cell.mmd2);
        cell.pIsBound = cell.p * static_cast<double>(options_.permutations + 1) < 1.5;
        const double margin =
            1.959964 * std::sqrt(jackknifeVariance(first, second) + jackknifeVariance(second, first));
        cell.low = cell.mmd2 - margin;
        cell.high = cell.mmd2 + margin;
        return cell;
    }

    std::vector<float> witness(const Side& own, const Side& other) const {
        std::vector<float> values(own.points.rows);
        for (std::size_t point = 0; point < values.size(); ++point) {
            values[point] = static_cast<float>(own.within.rows[point] / partners(own.size()) -
                                               own.across.rows[point] / other.size());
        }
        return values;
    }

private:
    double partners(double size) const { return options_.biased ? size : size - 1; }

    double estimate(double withinFirst, double withinSecond, double across, double first,
                    double second) const {
        return withinFirst / (first * partners(first)) + withinSecond / (second * partners(second)) -
               2 * across / (first * second);
    }

    double selfValue(std::span<const float> point) const {
        if (!options_.biased) {
            return 0;
        }
        return options_.kernel == Kernel::Linear ? dotProduct(point, point) : 1;
    }

    /// What leaving out each point of `own` in turn adds to the variance.
    double jackknifeVariance(const Side& own, const Side& other) const {
        if (own.points.rows < 3) {
            return undefined;
        }
        std::vector<double> estimates(own.points.rows);
        for (std::size_t point = 0; point < estimates.size(); ++point) {
            estimates[point] = estimate(
                own.within.total - 2 * own.within.rows[point] + selfValue(own.points.row(point)),
                other.within.total, own.across.total - own.across.rows[point], own.size() - 1, other.size());
        }
        return (own.size() - 1) * populationVariance(estimates);
    }

    /// The kernel's sum over the points that `own` keeps and those that it gets from `other`.
    static double withinPermuted(const Side& own, const Side& other, std::size_t permutation) {
        const double kept =
            own.within.total - 2 * own.within.swappedRows[permutation] + own.within.swappedBoth[permutation];
        const double mixed = other.across.swappedRows[permutation] - other.across.swappedBoth[permutation];
        return kept + 2 * mixed + other.within.swappedBoth[permutation];
    }

    double pValue(const Side& first, const Side& second, double observed) const {
        if (options_.permutations == 0) {
            return undefined;
        }
        const double total = first.within.total + second.within.total + 2 * first.across.total;
        const double count = first.size() + second.size();
        // A permutation that ties with the observed value must count, however it was rounded.
        const double magnitude = std::abs(total) / (count * count) + std::abs(observed);
        const double threshold = observed - 4e-6 * magnitude / count;
        double reached = 1;
        for (std::size_t permutation = 0; permutation < first.within.swappedBoth.size(); ++permutation) {
            const double one = withinPermuted(first, second, permutation);
            const double two = withinPermuted(second, first, permutation);
            reached += estimate(one, two, (total - one - two) / 2, first.size(), second.size()) >= threshold;
        }
        return reached / static_cast<double>(options_.permutations + 1);
    }

    const MmdOptions& options_;
};

void checkSamples(const std::vector<Matrix>& samples) {
    if (samples.size() < 2) {
        throw InputError("MMD needs at least 2 samples");
    }
    for (const Matrix& sample : samples) {
        if (sample.rows < 2) {
            throw InputError("MMD needs at least 2 points in each sample, and one has " +
                             std::to_string(sample.rows));
        }
        if (sample.columns != samples[0].columns || sample.columns == 0) {
            throw InputError("MMD needs samples of one width, and these have " +
                             std::to_string(samples[0].columns) + " and " + std::to_string(sample.columns) +
                             " columns");
        }
        if (samples.size() > 2 && sample.rows != samples[0].rows) {
            throw InputError("an MMD matrix needs samples of one size");
        }
    }
}

} // namespace

void MmdOptions::check() const {
    if (sigma && (!std::isfinite(*sigma) || *sigma <= 0)) {
        throw InputError("sigma must be a number above 0");
    }
    if (sigma && kernel == Kernel::Linear) {
        throw InputError("the linear kernel has no sigma");
    }
    if (permutations < 0 || permutations > mostPermutations) {
        throw InputError("the number of permutations must be from 0 to " + std::to_string(mostPermutations));
    }
}

MmdMatrix maximumMeanDiscrepancy(std::vector<Matrix> samples, const MmdOptions& options, const Job& job) {
    options.check();
    checkSamples(samples);
    MmdMatrix result;
    const double range = standardize(samples);
    const double scale = range > 0 ? range : 1;
    if (range == 0) {
        result.notes.emplace_back("All points are equal, so there is no gap and any bandwidth serves.");
    }
    if (options.sigma) {
        result.sigma = options.sigma;
    } else if (options.kernel != Kernel::Linear) {
        result.sigma = range > 0 ? scale * medianBandwidth(samples, options.seed, result.notes) : 1;
    }
    const auto sums = sumKernel(samples, result.sigma.value_or(scale) / scale, options, job);

    const Estimator estimator(options);
    const double unit = options.kernel == Kernel::Linear ? scale * scale : 1;
    result.cells.assign(samples.size(), std::vector<MmdCell>(samples.size()));
    for (std::size_t row = 0; row < samples.size(); ++row) {
        for (std::size_t column = row + 1; column < samples.size(); ++column) {
            const Side first{samples[row], sums[row][row], sums[row][column]};
            const Side second{samples[column], sums[column][column], sums[column][row]};
            const MmdCell cell = estimator.compare(first, second);
            const auto seenFrom = [&](const Side& own, const Side& other) {
                MmdCell scaled{cell.mmd2 * unit,
                               cell.p,
                               cell.low * unit,
                               cell.high * unit,
                               estimator.witness(own, other),
                               cell.pIsBound};
                for (float& value : scaled.witness) {
                    value = static_cast<float>(value * unit);
                }
                return scaled;
            };
            result.cells[row][column] = seenFrom(first, second);
            result.cells[column][row] = seenFrom(second, first);
        }
    }
    return result;
}

std::optional<double> scaledVariance(const std::vector<double>& values) {
    const auto [low, high] = std::ranges::minmax_element(values);
    if (values.empty() || *low == *high) {
        return std::nullopt;
    }
    return populationVariance(values) / ((*high - *low) * (*high - *low));
}

} // namespace crosscap
