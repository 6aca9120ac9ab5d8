#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <ranges>
#include <vector>

namespace crosscap {

/// What `function`, or a member, gives for each item.
template <class Range, class Function>
auto mapped(Range&& items, const Function& function) {
    std::vector<std::remove_cvref_t<decltype(std::invoke(function, *std::ranges::begin(items)))>> results;
    if constexpr (std::ranges::sized_range<Range>) {
        results.reserve(std::ranges::size(items));
    }
    for (auto&& item : items) {
        results.push_back(std::invoke(function, item));
    }
    return results;
}

/// Whether an item, or its `member`, equals `value`.
template <class Range, class Value, class Member = std::identity>
bool contains(const Range& items, const Value& value, Member member = {}) {
    return std::ranges::find(items, value, member) != std::ranges::end(items);
}

template <class Item, class Range>
void append(std::vector<Item>& items, const Range& more) {
    items.insert(items.end(), std::ranges::begin(more), std::ranges::end(more));
}

/// Appends it unless it is there.
template <class Item>
void appendOnce(std::vector<Item>& items, const std::type_identity_t<Item>& item) {
    if (!contains(items, item)) {
        items.push_back(item);
    }
}

/// The items for which `test` holds.
template <class Range, class Test>
auto filtered(Range&& items, const Test& test) {
    std::vector<std::ranges::range_value_t<Range>> kept;
    std::ranges::copy_if(items, std::back_inserter(kept), std::ref(test));
    return kept;
}

/// Indices: `count` of them, from `first` up.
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
