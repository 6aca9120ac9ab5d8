#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace crosscap {

/// `stem`, or else the first of "stem-2", "stem-3" and so on that is not taken.
inline std::string freeName(const std::string& stem, const std::vector<std::string>& taken) {
    std::string name = stem;
    for (int number = 2; std::ranges::count(taken, name) > 0; ++number) {
        name = stem + '-' + std::to_string(number);
    }
    return name;
}

} // namespace crosscap
