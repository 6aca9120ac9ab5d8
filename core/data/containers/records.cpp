#include "data/containers/records.h"

#include "support/json.h"
#include "support/strings.h"

#include <algorithm>

namespace crosscap {
namespace {

/// The strings of a list as Python prints it; nothing if `text` is not one.
std::optional<Values> pythonList(std::string_view text) {
    Values items;
    for (std::size_t at = 1; (at = text.find_first_not_of(", \n", at)) < text.size() - 1; ++at) {
        const char quote = text[at];
        if (quote != '\'' && quote != '"') {
            return std::nullopt;
        }
        std::string& item = items.emplace_back();
        for (++at; at < text.size() - 1 && text[at] != quote; ++at) {
            const bool escaped = text[at] == '\\';
            if (escaped) {
                ++at;
            }
            const char letter = text[at];
            item += escaped && letter == 'n' ? '\n' : escaped && letter == 't' ? '\t' : letter;
        }
        if (at >= text.size() - 1) {
            return std::nullopt;
        }
    }
    return items;
}

} // namespace

void addText(std::string_view text, bool joinsWords, Values& values) {
    const std::string_view bare = trimmed(text);
    std::optional<Values> list;
    if (bare.ends_with(']') && (bare.starts_with("[\"") || bare.starts_with("['"))) {
        // Deeper nesting is no list of texts, and is not kept, so that nothing recurses into it.
        const Json parsed = tryParseJson(bare, [](int depth, Json::parse_event_t, const Json&) {
                                return depth < 2;
                            }).value_or(Json());
        const bool isJson = parsed.is_array() && std::ranges::all_of(parsed, &Json::is_string);
        list = isJson ? parsed.get<Values>() : pythonList(bare);
    }
    if (!list) {
        values.emplace_back(text);
    } else if (joinsWords) {
        values.push_back(joined(*list, " "));
    } else {
        std::ranges::move(*list, std::back_inserter(values));
    }
}

} // namespace crosscap
