#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace crosscap {

/// The first columns of a table of captions that Crosscap saved.
inline constexpr std::array savedColumns{"file_name", "text", "origin", "writer"};

/// The cells of such a table went through csvText, and are never lists.
inline bool hasSavedColumns(const std::vector<std::string>& header) {
    return header.size() >= savedColumns.size() &&
           std::equal(savedColumns.begin(), savedColumns.end(), header.begin());
}

} // namespace crosscap
