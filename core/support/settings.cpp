#include "support/settings.h"

#include "support/error.h"
#include "support/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace crosscap {
namespace {

using TextList = std::vector<std::string>;

std::optional<SettingValue> parseAs(const SettingValue& example, const std::string& text) {
    const std::string word = lowerAscii(trimmed(text));
    if (std::holds_alternative<bool>(example)) {
        const bool on = word == "true" || word == "yes" || word == "on" || word == "1";
        const bool off = word == "false" || word == "no" || word == "off" || word == "0";
        return on || off ? std::optional<SettingValue>(on) : std::nullopt;
    }
    if (std::holds_alternative<TextList>(example)) {
        TextList items;
        for (const std::string_view item : splitAt(text, ',')) {
            if (!trimmed(item).empty()) {
                items.emplace_back(trimmed(item));
            }
        }
        return items;
    }
    if (const auto whole = parseInteger(word)) {
        return *whole;
    }
    return parseReal(word);
}

std::optional<SettingValue> convertLike(const SettingValue& example, const SettingValue& value) {
    if (value.index() == example.index()) {
        return value;
    }
    if (const auto* text = std::get_if<std::string>(&value)) {
        const auto parsed = parseAs(example, *text);
        return parsed ? convertLike(example, *parsed) : std::nullopt;
    }
    const auto* whole = std::get_if<std::int64_t>(&value);
    if (whole != nullptr && std::holds_alternative<double>(example)) {
        return static_cast<double>(*whole);
    }
    if (whole != nullptr && std::holds_alternative<std::string>(example) &&
        parseInteger(std::get<std::string>(example))) {
        return std::to_string(*whole); // of a setting that is a number or a word
    }
    const auto* real = std::get_if<double>(&value);
    if (real != nullptr && std::holds_alternative<std::int64_t>(example) && std::abs(*real) < 0x1p53 &&
        *real == std::trunc(*real)) {
        return static_cast<std::int64_t>(*real);
    }
    return std::nullopt;
}

/// What other tools call a setting, with the last part of its key here.
std::string ownName(const std::string& name) {
    static const std::map<std::string, std::string> names{{"lr", "rate"},
                                                          {"learning_rate", "rate"},
                                                          {"batch", "images"},
                                                          {"batch_size", "images"},
                                                          {"beam_size", "beam"},
                                                          {"num_beams", "beam"},
                                                          {"max_length", "max_words"},
                                                          {"max_steps", "steps"},
                                                          {"num_epochs", "epochs"}};
    const auto found = names.find(name);
    return found == names.end() ? name : found->second;
}

std::string settingHint(const std::vector<SettingSpec>& specs, const std::string& key) {
    const std::size_t nameStart = key.rfind('.') + 1;
    const std::string section = lowerAscii(key.substr(0, nameStart));
    const std::string name = ownName(lowerAscii(key.substr(nameStart)));
    TextList namesInSection;
    TextList keysOfThatName;
    for (const SettingSpec& spec : specs) {
        const std::size_t ownStart = spec.key.rfind('.') + 1;
        if (spec.key.substr(0, ownStart) == section) {
            namesInSection.push_back(spec.key.substr(ownStart));
        }
        if (spec.key.substr(ownStart) == name) {
            keysOfThatName.push_back(spec.key);
        }
    }
    // By the name alone: a shared section would make any two keys look near.
    std::string nearest = nearestWord(name, namesInSection);
    if (!nearest.empty()) {
        nearest = section + nearest;
    } else if (!keysOfThatName.empty()) {
        nearest = nearestWord(section + name, keysOfThatName);
        nearest = nearest.empty() ? keysOfThatName.front() : nearest;
    }
    return nearest.empty() ? "the settings command lists them" : fmt::format("the nearest is '{}'", nearest);
}

} // namespace

std::string settingText(const SettingValue& value) {
    return std::visit(
        []<class Value>(const Value& held) {
            if constexpr (std::is_same_v<Value, TextList>) {
                return joined(held, ",");
            } else {
                return fmt::format("{}", held);
            }
        },
        value);
}

SettingSpec& SettingSpec::fromPaper(SettingValue value) {
    statedInPaper = true;
    return forPaperPreset(std::move(value));
}

SettingSpec& SettingSpec::forPaperPreset(SettingValue value) {
    paperValue = convertLike(defaultValue, value).value_or(std::move(value));
    return *this;
}

SettingSpec& SettingSpec::implies(const std::string& otherKey, SettingValue value) {
    implied[otherKey] = std::move(value);
    return *this;
}

SettingSpec& SettingSpec::searchedIn(SettingRange searched) {
    search = {.range = searched};
    return *this;
}

SettingSpec& SettingSpec::searchedOnLogScale(SettingRange searched) {
    search = {.range = searched, .logarithmic = true};
    return *this;
}

SettingSpec& SettingSpec::searchedAmong(std::vector<SettingValue> values) {
    search = {.values = std::move(values)};
    return *this;
}

SettingValue SettingSpec::checked(const SettingValue& value) const {
    const auto refuse = [&](const std::string& wanted) {
        return InputError(fmt::format("{} must be {}, not '{}'", key, wanted, settingText(value)));
    };
    std::optional<SettingValue> converted = convertLike(defaultValue, value);
    if (!converted) {
        constexpr std::array typeNames{"true or false", "a whole number", "a number (with a decimal point)",
                                       "text", "a list of names"};
        throw refuse(typeNames.at(defaultValue.index()));
    }
    if (range) {
        const double number = std::get<double>(*convertLike(0.0, *converted));
        if (std::isnan(number) || number < range->low || number > range->high) {
            throw refuse(fmt::format("from {} to {}", range->low, range->high));
        }
    }
    if (!choices.empty()) {
        converted = lowerAscii(trimmed(std::get<std::string>(*converted)));
        if (!contains(choices, std::get<std::string>(*converted))) {
            throw refuse("one of " + joined(choices, ", "));
        }
    }
    return *converted;
}

template <class Field>
SettingSpec& SettingsBinder::bind(SettingSpec spec, Field& field) {
    spec.defaultValue = field;
    if (values_ != nullptr && values_->contains(spec.key)) {
        field = std::get<Field>(spec.checked(values_->at(spec.key)));
    }
    return specs_.emplace_back(std::move(spec));
}

SettingSpec& SettingsBinder::flag(std::string key, bool& field, std::string help) {
    return bind({.key = std::move(key), .help = std::move(help)}, field);
}

SettingSpec& SettingsBinder::integer(std::string key, std::int64_t& field, SettingRange range,
                                     std::string help) {
    return bind({.key = std::move(key), .help = std::move(help), .range = range}, field);
}

SettingSpec& SettingsBinder::limit(std::string key, std::int64_t& field, double highest, std::string help) {
    std::int64_t chosen = 0;
    SettingSpec& spec = integer(std::move(key), chosen, {0, highest}, std::move(help));
    field = chosen > 0 ? chosen : field;
    return spec;
}

SettingSpec& SettingsBinder::real(std::string key, double& field, SettingRange range, std::string help) {
    return bind({.key = std::move(key), .help = std::move(help), .range = range}, field);
}

SettingSpec& SettingsBinder::text(std::string key, std::string& field, std::string help) {
    return bind({.key = std::move(key), .help = std::move(help)}, field);
}

SettingSpec& SettingsBinder::list(std::string key, TextList& field, std::string help) {
    return bind({.key = std::move(key), .help = std::move(help)}, field);
}

SettingSpec& SettingsBinder::choice(std::string key, std::string& field, TextList choices, std::string help) {
    return bind({.key = std::move(key), .help = std::move(help), .choices = std::move(choices)}, field);
}

const SettingSpec& findSetting(const std::vector<SettingSpec>& specs, const std::string& key) {
    if (const auto found = std::ranges::find(specs, key, &SettingSpec::key); found != specs.end()) {
        return *found;
    }
    throw InputError(fmt::format("there is no setting '{}'; {}", key, settingHint(specs, key)));
}

Settings overlaid(Settings below, const Settings& above) {
    for (const auto& [key, value] : above) {
        below[key] = value;
    }
    return below;
}

Settings impliedBy(const Settings& layer, const std::vector<SettingSpec>& specs) {
    Settings implied;
    for (const SettingSpec& spec : specs) {
        if (layer.contains(spec.key)) {
            implied.insert(spec.implied.begin(), spec.implied.end());
        }
    }
    std::erase_if(implied, [&](const auto& entry) { return layer.contains(entry.first); });
    return implied;
}

Settings layered(const Settings& below, const Settings& above, const std::vector<SettingSpec>& specs) {
    return overlaid(overlaid(below, impliedBy(above, specs)), above);
}

std::string overruling(const SettingSpec& spec, const Settings& others,
                       const std::vector<SettingSpec>& specs) {
    for (const auto& [key, needed] : spec.implied) {
        if (others.contains(key) && findSetting(specs, key).checked(others.at(key)) != needed) {
            return fmt::format("it needs {} = {}, and that is {}", key, settingText(needed),
                               settingText(others.at(key)));
        }
    }
    return {};
}

Settings withImplied(const Settings& given, const std::vector<SettingSpec>& specs) {
    Settings whole = layered({}, given, specs);
    for (const SettingSpec& spec : specs) {
        if (const std::string reason = overruling(spec, whole, specs);
            given.contains(spec.key) && !reason.empty()) {
            throw InputError(spec.key + " has no effect: " + reason);
        }
    }
    return whole;
}

Settings checkedSettings(Settings given, const std::vector<SettingSpec>& specs) {
    for (auto& [key, value] : given) {
        value = findSetting(specs, key).checked(value);
    }
    return given;
}

Settings defaultsOf(const std::vector<SettingSpec>& specs) {
    Settings values;
    for (const SettingSpec& spec : specs) {
        values[spec.key] = spec.defaultValue;
    }
    return values;
}

std::pair<std::string, SettingValue> parseAssignment(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
        throw InputError(fmt::format("'{}' is not of the form KEY=VALUE", assignment));
    }
    return {std::string(trimmed(assignment.substr(0, equals))), assignment.substr(equals + 1)};
}

} // namespace crosscap
