#pragma once

#include "analysis/failures/failure_report.h"

// What tells a finding from noise. Among many kinds of picture some look bad by chance, so a kind must be
// more extreme than the most extreme one is in 95% of the permutations (Westfall and Young 1993).
namespace crosscap {

/// For each kind, whether its `values` rank lower than chance allows.
std::vector<bool> rankLow(const std::vector<PictureKind>& kinds, const std::vector<double>& values,
                          const Job& job);

/// For each kind, whether its paired `differences` are further from 0 than chance allows.
std::vector<bool> differFromZero(const std::vector<PictureKind>& kinds,
                                 const std::vector<double>& differences, const Job& job);

/// Spearman's, and its two-sided p by the normal approximation.
std::pair<double, double> rankCorrelation(const std::vector<double>& first,
                                          const std::vector<double>& second);

/// The two-sided p of so many heads and tails from a fair coin.
double signTest(std::size_t heads, std::size_t tails);

/// The lower end of Wilson's 95% interval of a rate, which puts 12 of 12 before 2 of 2 and 20 of 80.
double leastRate(std::size_t count, std::size_t of);

double meanAt(const std::vector<double>& values, const ImagePlaces& places);

} // namespace crosscap
