#pragma once

#include "support/job.h"
#include "support/matrix.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace crosscap {

enum class Kernel {
    Gaussian,   ///< exp(-d² / 2σ²)
    MultiScale, ///< the mean of Gaussians of σ/4, σ/2, σ, 2σ and 4σ
    Linear,     ///< the dot product, so MMD² is the squared distance between the means
};

/// The enumerators' names, in order.
inline const std::vector<std::string> kernelNames{"gaussian", "multiscale", "linear"};

struct MmdOptions {
    static constexpr std::int64_t mostPermutations = 10'000;

    Kernel kernel = Kernel::Gaussian;
    bool biased = false;
    std::optional<double> sigma; ///< by default the median distance among all samples together
    std::int64_t permutations = 200;
    std::uint64_t seed = 0;

    /// Throws InputError for a value out of range.
    void check() const;
};

/// How two samples differ. What could not be computed is NaN.
struct MmdCell {
    double mmd2 = 0;
    double p = 1;   ///< of the permutation test; at least 1 / (permutations + 1)
    double low = 0; ///< of a 95% jackknife interval, which needs 3 points in each sample
    double high = 0;
    /// For each point of the cell's row: its mean kernel value with its own sample, less that with the other.
    /// The highest is the most typical of its side.
    std::vector<float> witness;
    bool pIsBound = false; ///< no permutation reached the value, so more of them might give a smaller p
};

struct MmdMatrix {
    std::vector<std::vector<MmdCell>> cells; ///< [sample][other sample]
    std::optional<double> sigma;             ///< none for the linear kernel
    std::vector<std::string> notes;          ///< adjustments that the data forced
};

/// The maximum mean discrepancy of every pair of samples (Gretton et al. 2012, equations 3 and 5). More than
/// two samples must be of one size. It works in the samples' own memory, and never holds the kernel matrix.
/// Throws InputError for a sample of fewer than 2 points, or samples of different widths.
MmdMatrix maximumMeanDiscrepancy(std::vector<Matrix> samples, const MmdOptions& options, const Job& job);

/// "Var" in table 2 of "Crossing the Gap": the population variance of the values after min-max scaling.
/// Nothing unless two of them differ.
std::optional<double> scaledVariance(const std::vector<double>& values);

} // namespace crosscap
