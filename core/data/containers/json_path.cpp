#include "data/containers/json_path.h"

#include "data/reading/names.h"
#include "support/strings.h"

#include <algorithm>

namespace crosscap {
namespace {

constexpr std::string_view ownValue = "@value";

std::optional<std::string> joinedWords(simdjson::dom::array list) {
    std::string text;
    for (const JsonValue word : list) {
        if (!word.is_string()) {
            return std::nullopt;
        }
        text.append(text.empty() ? "" : " ").append(word.get_string().value_unsafe());
    }
    return text;
}

/// What Crosscap saved holds plain texts, even where one looks like a list.
bool isSavedRecord(JsonValue record) {
    return record["origin"].is_string() && record["writer"].is_string();
}

} // namespace

JsonPath::JsonPath(std::string_view path) {
    for (std::string_view part : path.empty() ? std::vector<std::string_view>() : splitAt(path, '.')) {
        Step& step = steps_.emplace_back(Step{.rest = nameKey(path.substr(part.data() - path.data()))});
        const std::size_t open = part.find('[');
        if (const std::size_t equals = part.find('=', open);
            equals != std::string_view::npos && part.ends_with(']')) {
            step.filterKey = nameKey(part.substr(open + 1, equals - open - 1));
            for (const std::string_view value :
                 splitAt(part.substr(equals + 1, part.size() - equals - 2), '/')) {
                step.filterValues.push_back(lowerAscii(value));
            }
            part = part.substr(0, open);
        }
        for (std::string_view name : splitAt(part, '|')) {
            const bool joinsWords = name.ends_with('+');
            name.remove_suffix(joinsWords ? 1 : 0);
            step.choices.push_back({std::string(name), nameKey(name), joinsWords});
        }
    }
}

/// Whether `item`, of the list that the step before `step` led to, passes that one's filter.
bool JsonPath::passes(JsonValue item, std::size_t step) const {
    if (step == 0 || steps_[step - 1].filterKey.empty()) {
        return true;
    }
    const Step& before = steps_[step - 1];
    return std::ranges::count(before.filterValues, lowerAscii(scalarText(member(item, before.filterKey)))) >
           0;
}

void JsonPath::collect(JsonValue value, std::size_t step, bool joinsWords, Values& values) const {
    if (steps_.empty()) {
        return;
    }
    const bool arrived = step == steps_.size();
    const Choice* own =
        arrived || steps_[step].choices.back().written != ownValue ? nullptr : &steps_[step].choices.back();
    joinsWords = arrived ? joinsWords : own != nullptr && own->joinsWords;
    if (simdjson::dom::array list; value.get(list) == simdjson::SUCCESS) {
        if (std::optional<std::string> text = joinsWords ? joinedWords(list) : std::nullopt) {
            values.push_back(std::move(*text));
            return;
        }
        for (const JsonValue item : list) {
            if (passes(item, step)) {
                collect(item, step, joinsWords, values);
            }
        }
    } else if (value.is_object()) {
        if (!arrived) {
            collectMember(value, step, values);
        }
    } else if ((arrived || own != nullptr) && value.is_string()) {
        addText(value.get_string().value_unsafe(), joinsWords, values);
    } else if (std::string text = arrived || own != nullptr ? scalarText(value) : ""; !text.empty()) {
        values.push_back(std::move(text));
    }
}

void JsonPath::collectMember(JsonValue value, std::size_t step, Values& values) const {
    const std::size_t before = values.size();
    const auto isBlank = [](const std::string& text) { return trimmed(text).empty(); };
    bool known = false;
    for (const Choice& choice : steps_[step].choices) {
        JsonValue inner;
        if (value.at_key(choice.written).get(inner) != simdjson::SUCCESS) {
            const std::optional<JsonValue> alike =
                choice.written == ownValue ? std::nullopt : member(value, choice.key);
            if (!alike) {
                continue;
            }
            inner = *alike;
        }
        known = true;
        values.resize(before);
        if (std::string_view text; inner.get(text) == simdjson::SUCCESS && text.starts_with('[') &&
                                   step + 1 == steps_.size() && isSavedRecord(value)) {
            values.emplace_back(text);
        } else {
            collect(inner, step + 1, choice.joinsWords, values);
        }
        if (!std::all_of(values.begin() + static_cast<std::ptrdiff_t>(before), values.end(), isBlank)) {
            return;
        }
    }
    if (const auto dotted =
            !known && step + 1 < steps_.size() ? member(value, steps_[step].rest) : std::nullopt) {
        collect(*dotted, steps_.size(), steps_.back().choices.back().joinsWords, values);
    }
}

} // namespace crosscap
