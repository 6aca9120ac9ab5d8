#pragma once

#include "support/lists.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

/// Without leading and trailing ASCII white space.
std::string_view trimmed(std::string_view text);
std::string lowerAscii(std::string_view text);

/// Every field, empty ones too. The views point into `text`.
std::vector<std::string_view> splitAt(std::string_view text, char separator);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// The whole text as a number, whatever the locale.
std::optional<std::int64_t> parseInteger(std::string_view text);
std::optional<double> parseReal(std::string_view text);

/// The candidate that `word` is likeliest a slip for, in any case. Empty if none is near.
std::string nearestWord(std::string_view word, const std::vector<std::string>& candidates);

/// "; did you mean 'x'?" for that candidate, or else a short list of them. Empty without candidates.
std::string choiceHint(std::string_view word, const std::vector<std::string>& candidates);

/// Empty when unset.
std::string environmentVariable(const char* name);

/// Without white space at its ends, and with one space for each run of it that holds a line break.
std::string onOneLine(std::string_view text);

/// `stem`, or else the first of "stem-2", "stem-3" and so on that is not taken.
inline std::string freeName(const std::string& stem, const std::vector<std::string>& taken) {
    std::string name = stem;
    for (int number = 2; contains(taken, name); ++number) {
        name = stem + '-' + std::to_string(number);
    }
    return name;
}

} // namespace crosscap
