#include "support/settings_file.h"

#include "support/json.h"
#include "support/settings_toml.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

void visitTable(const toml::table& table, const std::string& prefix, const fs::path& file,
                const std::function<void(const std::string&, const toml::node&)>& take) {
    for (const auto& [name, node] : table) {
        const std::string key = prefix + lowerAscii(name.str());
        if (const auto* section = node.as_table()) {
            visitTable(*section, key + '.', file, take);
            continue;
        }
        if (warnIfRetired(key)) {
            continue;
        }
        try {
            take(key, node);
        } catch (const InputError& error) {
            throw InputError(file, node.source().begin.line, error.what());
        }
    }
}

} // namespace

SettingValue settingFromToml(const toml::node& node, const std::string& key) {
    if (const auto* flag = node.as_boolean()) {
        return flag->get();
    }
    if (const auto* whole = node.as_integer()) {
        return whole->get();
    }
    if (const auto* real = node.as_floating_point()) {
        return real->get();
    }
    if (const auto* text = node.as_string()) {
        return text->get();
    }
    if (const auto* array = node.as_array()) {
        std::vector<std::string> items;
        for (const toml::node& item : *array) {
            items.push_back(settingText(settingFromToml(item, key)));
        }
        return items;
    }
    throw InputError(key + " must be a number, text in quotes, true, false or a list of those");
}

toml::table parseToml(std::string_view text, const fs::path& file) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw InputError(file, error.source().begin.line, std::string(error.description()));
    }
}

void forEachSetting(const toml::table& table, const fs::path& file,
                    const std::function<void(const std::string& key, const toml::node& node)>& take) {
    visitTable(table, "", file, take);
}

Settings settingsFromToml(const toml::table& table, const fs::path& file,
                          const std::vector<SettingSpec>& specs) {
    Settings settings;
    forEachSetting(table, file, [&](const std::string& key, const toml::node& node) {
        if (!settings.emplace(key, findSetting(specs, key).checked(settingFromToml(node, key))).second) {
            throw InputError(key + " is set twice");
        }
    });
    return settings;
}

Settings readSettingsFile(const fs::path& file, const std::vector<SettingSpec>& specs) {
    return settingsFromToml(parseToml(readTextFile(file, releaseEncoding, largestSettingsFile), file), file,
                            specs);
}

std::string settingsToToml(const Settings& settings) {
    // JSON's scalars and lists are valid TOML, and its numbers are the shortest that read back the same.
    const Json values = settingsToJson(settings);
    std::map<std::string, std::string> sections;
    for (const auto& [key, value] : values.items()) {
        const std::size_t dot = key.rfind('.');
        sections[dot == std::string::npos ? "" : key.substr(0, dot)] +=
            key.substr(dot + 1) + " = " + toJsonText(value) + '\n';
    }
    std::string text;
    for (const auto& [section, lines] : sections) {
        text += section.empty() ? lines : fmt::format("\n[{}]\n{}", section, lines);
    }
    return text;
}

Json settingsToJson(const Settings& settings) {
    Json object = Json::object();
    for (const auto& [key, value] : settings) {
        object[key] = std::visit([](const auto& held) { return Json(held); }, value);
    }
    return object;
}

Settings settingsFromJson(const Json& object) {
    Settings settings;
    for (const auto& [key, value] : object.items()) {
        if (value.is_boolean()) {
            settings[key] = value.get<bool>();
        } else if (value.is_number_integer()) {
            settings[key] = value.get<std::int64_t>();
        } else if (value.is_number()) {
            settings[key] = value.get<double>();
        } else if (value.is_array()) {
            settings[key] = value.get<std::vector<std::string>>();
        } else {
            settings[key] = value.get<std::string>();
        }
    }
    return settings;
}

} // namespace crosscap
