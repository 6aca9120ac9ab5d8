#pragma once

#include "support/lists.h"

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace crosscap {

using SettingValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;

/// Values by dotted key, such as "lsml.margin".
using Settings = std::map<std::string, SettingValue>;

/// As `--set` takes it: lists are separated by commas.
std::string settingText(const SettingValue& value);

struct SettingRange {
    double low = 0;
    double high = 0;
};

/// Where a tuning draws a setting from: among `values` if there are any, else in `range`.
struct SettingSearch {
    SettingRange range;
    bool logarithmic = false;
    std::vector<SettingValue> values;
};

/// One declared setting. Its type is that of its default.
struct SettingSpec {
    std::string key;
    std::string help;
    SettingValue defaultValue; ///< the `small` preset's
    std::optional<SettingRange> range;
    std::vector<std::string> choices;       ///< empty for free text
    std::optional<SettingValue> paperValue; ///< the `paper` preset's, where it has its own
    bool statedInPaper = false;             ///< whether a paper gives that value, or we chose it
    Settings implied; ///< values of other settings without which this one would have no effect
    std::optional<SettingSearch> search;

    /// The value that a paper states.
    SettingSpec& fromPaper(SettingValue value);
    /// Our value for the `paper` preset, where the papers are silent.
    SettingSpec& forPaperPreset(SettingValue value);

    /// Choosing this setting also chooses that value, unless the same layer names the other key too.
    SettingSpec& implies(const std::string& otherKey, SettingValue value);

    SettingSpec& searchedIn(SettingRange searched);
    SettingSpec& searchedOnLogScale(SettingRange searched);
    SettingSpec& searchedAmong(std::vector<SettingValue> values);

    /// `value` in this setting's type, converted from text or a whole number if need be.
    /// Throws InputError if it has another type or is out of range.
    SettingValue checked(const SettingValue& value) const;
};

/// Ties the fields of an options struct to their declarations. The struct's one function
///
///     void declare(SettingsBinder& settings) { settings.real("lsml.margin", margin, {0, 4}, "Help."); }
///
/// serves both to describe it (field initialisers are the defaults) and to fill it.
class SettingsBinder {
public:
    explicit SettingsBinder(const Settings* values = nullptr) : values_(values) {}

    SettingSpec& flag(std::string key, bool& field, std::string help);
    SettingSpec& integer(std::string key, std::int64_t& field, SettingRange range, std::string help);
    /// Its default, 0, stands for a value that is taken from the data later. Until then `field` keeps its
    /// own.
    SettingSpec& limit(std::string key, std::int64_t& field, double highest, std::string help);
    SettingSpec& real(std::string key, double& field, SettingRange range, std::string help);
    SettingSpec& text(std::string key, std::string& field, std::string help);
    SettingSpec& list(std::string key, std::vector<std::string>& field, std::string help);
    SettingSpec& choice(std::string key, std::string& field, std::vector<std::string> choices,
                        std::string help);

    /// `names` are the enumerators' in order, from 0.
    template <class Enum>
        requires std::is_enum_v<Enum>
    SettingSpec& choice(std::string key, Enum& field, const std::vector<std::string>& names,
                        std::string help) {
        std::string name = names.at(static_cast<std::size_t>(field));
        SettingSpec& spec = choice(std::move(key), name, names, std::move(help));
        for (std::size_t index = 0; index < names.size(); ++index) {
            field = names[index] == name ? static_cast<Enum>(index) : field;
        }
        return spec;
    }

    std::vector<SettingSpec> specs() const { return {specs_.begin(), specs_.end()}; }

private:
    template <class Field>
    SettingSpec& bind(SettingSpec spec, Field& field);

    const Settings* values_;
    std::deque<SettingSpec> specs_;
};

/// Keys that `values` lacks keep their defaults; keys that `Options` lacks are ignored.
template <class Options>
Options readOptions(const Settings& values) {
    Options options;
    SettingsBinder binder(&values);
    options.declare(binder);
    return options;
}

template <class... Options>
std::vector<SettingSpec> describeOptions() {
    SettingsBinder binder;
    (Options().declare(binder), ...);
    return binder.specs();
}

/// Throws InputError, with the nearest key, if `specs` lacks `key`.
const SettingSpec& findSetting(const std::vector<SettingSpec>& specs, const std::string& key);

Settings overlaid(Settings below, const Settings& above);

/// What the keys of `layer` imply for keys that it lacks.
Settings impliedBy(const Settings& layer, const std::vector<SettingSpec>& specs);

/// `above`, with all that it implies, over `below`: a flag's train.epochs beats a file's train.steps.
Settings layered(const Settings& below, const Settings& above, const std::vector<SettingSpec>& specs);

/// Why `spec` has no effect beside `others`, which overrule what it implies. Empty if they do not.
std::string overruling(const SettingSpec& spec, const Settings& others,
                       const std::vector<SettingSpec>& specs);
/// `given`, with all that it implies. Throws InputError if one of its settings overrules another.
Settings withImplied(const Settings& given, const std::vector<SettingSpec>& specs);

/// Each in the type of its spec. Throws InputError for an unknown key or a bad value.
Settings checkedSettings(Settings given, const std::vector<SettingSpec>& specs);
Settings defaultsOf(const std::vector<SettingSpec>& specs);

/// Splits `KEY=VALUE`. The value stays text until SettingSpec::checked gives it its type.
std::pair<std::string, SettingValue> parseAssignment(const std::string& assignment);

} // namespace crosscap
