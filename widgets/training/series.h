#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace crosscap {

/// One logged value over the steps at which it was logged, which ascend.
struct Series {
    std::vector<double> steps;
    std::vector<double> values;
    std::vector<double> errors; ///< of a mean over seeds, the standard error of each value; otherwise empty

    std::size_t size() const { return steps.size(); }
};

/// An exponential moving average that keeps `weight` of the past, without a bias towards zero at the start.
Series smoothed(const Series& series, double weight);

/// At the steps that all of `seeds` have.
Series meanOverSeeds(const std::vector<Series>& seeds);

struct StageStart {
    double step = 0;
    std::string title;

    bool operator==(const StageStart&) const = default;
};

struct StepRange {
    double first = 0;
    double last = 0;
};

/// The points that give the same picture when `inSight` (or all) is drawn `columns` pixels wide: the ends,
/// and the lowest and highest of each column. What is out of sight is kept as coarsely on either side.
Series thinned(const Series& series, std::size_t columns, std::optional<StepRange> inSight = {});

} // namespace crosscap
