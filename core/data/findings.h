#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

/// Everything that was left out for one reason.
struct Skipped {
    std::string reason;             ///< a plural phrase: "images that cannot be read"
    std::vector<std::string> names; ///< each an image, or a file and line
};

/// What an import left out or assumed.
struct Findings {
    std::vector<Skipped> skipped;
    std::vector<std::string> notes;

    void skip(std::string_view reason, std::string name);
    void note(std::string sentence);
    void take(Findings&& other);
};

/// "a, b, c and 7 more".
std::string someOf(const std::vector<std::string>& names);

} // namespace crosscap
