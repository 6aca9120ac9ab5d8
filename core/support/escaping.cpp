#include "support/escaping.h"

#include "support/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace crosscap {
namespace {

using Replacements = std::map<char, std::string_view>;

std::string replaced(std::string_view text, const Replacements& replacements,
                     std::string_view backslashed = "") {
    std::string result;
    for (const char character : text) {
        if (const auto found = replacements.find(character); found != replacements.end()) {
            result += found->second;
        } else {
            result += backslashed.find(character) != std::string_view::npos ? "\\" : "";
            result += character;
        }
    }
    return result;
}

/// Apostrophes of its own before a formula get one more, so that the added one can be told and taken off.
bool needsApostrophe(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    return trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
}

} // namespace

std::string shellWord(std::string_view text) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(text);
    }
    return '\'' + replaced(text, {{'\'', R"('\'')"}}) + '\'';
}

std::string csvText(std::string_view text) {
    return (needsApostrophe(text) ? "\"'" : "\"") + replaced(text, {{'"', "\"\""}}) + '"';
}

std::string_view csvTextUndone(std::string_view cell) {
    return cell.substr(cell.starts_with('\'') && needsApostrophe(cell) ? 1 : 0);
}

std::string csvNumber(std::optional<double> number, std::optional<int> digits) {
    if (!number || std::isnan(*number)) {
        return "";
    }
    return digits ? fmt::format("{:.{}g}", *number, *digits) : fmt::format("{}", *number);
}

std::string htmlText(std::string_view text) {
    return replaced(text, {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

std::string markdownText(std::string_view text) {
    return replaced(text, {{'\n', " "}, {'\r', " "}, {'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}},
                    R"(\`*_[]|~$#!)");
}

std::string latexText(std::string_view text) {
    // Brackets and a star are braced, since at the start of a row they would belong to the `\\` before it.
    return replaced(text,
                    {{'\n', " "},
                     {'\r', " "},
                     {'\\', R"(\textbackslash{})"},
                     {'~', R"(\textasciitilde{})"},
                     {'^', R"(\textasciicircum{})"},
                     {'<', R"(\textless{})"},
                     {'>', R"(\textgreater{})"},
                     {'|', R"(\textbar{})"},
                     {'[', "{[}"},
                     {']', "{]}"},
                     {'*', "{*}"}},
                    "&%$#_{}");
}

} // namespace crosscap
