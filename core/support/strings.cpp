#include "support/strings.h"

#include "support/edit_distance.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <span>

namespace crosscap {
namespace {

template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
    Number value{};
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

} // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\n\r\f\v";
    const std::size_t first = text.find_first_not_of(space);
    return first == std::string_view::npos ? ""
                                           : text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lowerAscii(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter += 'a' - 'A';
        }
    }
    return lower;
}

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        fields.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    fields.push_back(text);
    return fields;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    return parseNumber<std::int64_t>(text);
}

std::optional<double> parseReal(std::string_view text) {
    return parseNumber<double>(text);
}

std::string nearestWord(std::string_view word, const std::vector<std::string>& candidates) {
    const std::string wanted = lowerAscii(word);
    std::string nearest;
    std::size_t fewestEdits = wanted.size() / 3 + 1; // more edits make another word
    for (const std::string& candidate : candidates) {
        if (const std::size_t edits = editDistance(wanted, lowerAscii(candidate)); edits < fewestEdits) {
            fewestEdits = edits;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string choiceHint(std::string_view word, const std::vector<std::string>& candidates) {
    constexpr std::size_t mostListed = 12;
    if (const std::string nearest = nearestWord(word, candidates); !nearest.empty()) {
        return fmt::format("; did you mean '{}'?", nearest);
    }
    if (candidates.empty()) {
        return "";
    }
    const auto listed = std::span(candidates).first(std::min(candidates.size(), mostListed));
    return fmt::format("; choose from {}{}", fmt::join(listed, ", "),
                       listed.size() < candidates.size() ? ", ..." : "");
}

std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::string onOneLine(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
        if (const std::string_view line = trimmed(text.substr(0, end)); !line.empty()) {
            result.append(result.empty() ? "" : " ").append(line);
        }
        text.remove_prefix(end);
    }
    return result;
}

} // namespace crosscap
