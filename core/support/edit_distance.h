#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace crosscap {

/// Between texts, or lists of words. Swapping two neighbours is one edit.
template <class Sequence>
std::size_t editDistance(const Sequence& from, const Sequence& to) {
    std::vector costs(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    std::iota(costs[0].begin(), costs[0].end(), 0);
    for (std::size_t row = 1; row <= from.size(); ++row) {
        costs[row][0] = row;
        for (std::size_t column = 1; column <= to.size(); ++column) {
            std::size_t& cost = costs[row][column];
            const std::size_t replaced =
                costs[row - 1][column - 1] + (from[row - 1] == to[column - 1] ? 0 : 1);
            cost = std::min({replaced, costs[row - 1][column] + 1, costs[row][column - 1] + 1});
            if (row > 1 && column > 1 && from[row - 1] == to[column - 2] && from[row - 2] == to[column - 1]) {
                cost = std::min(cost, costs[row - 2][column - 2] + 1);
            }
        }
    }
    return costs.back().back();
}

} // namespace crosscap
