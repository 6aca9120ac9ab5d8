#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace crosscap {

/// `count` of them, from `first` up.
inline std::vector<std::size_t> firstIndices(std::size_t count, std::size_t first = 0) {
    std::vector<std::size_t> indices(count);
    std::iota(indices.begin(), indices.end(), first);
    return indices;
}

/// At most `most` of those below `count`, evenly spaced.
inline std::vector<std::size_t> spreadIndices(std::size_t count, std::size_t most) {
    std::vector<std::size_t> indices = firstIndices(std::min(count, most));
    std::ranges::for_each(indices, [&](std::size_t& index) { index = index * count / indices.size(); });
    return indices;
}

} // namespace crosscap
