#include "support/settings_file.h"

#include "support/settings_toml.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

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
        if (isRetired(key)) {
            spdlog::warn("{} is ignored: adversarial.teacher_forcing has taken its place", key);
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
        return mapped(*array,
                      [&](const toml::node& item) { return settingText(settingFromToml(item, key)); });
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

bool isRetired(const std::string& key) {
    return key == "adversarial.word_prior" || key == "adversarial.grounding";
}

std::string settingsToToml(const Settings& settings) {
    // JSON's scalars and lists are valid TOML, and its numbers are the shortest that read back the same.
    const Json values = settings;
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

} // namespace crosscap

void nlohmann::adl_serializer<crosscap::SettingValue>::from_json(const json& stored,
                                                                 crosscap::SettingValue& value) {
    if (stored.is_boolean()) {
        value = stored.get<bool>();
    } else if (stored.is_number_integer()) {
        value = stored.get<std::int64_t>();
    } else if (stored.is_number()) {
        value = stored.get<double>();
    } else if (stored.is_array()) {
        value = stored.get<std::vector<std::string>>();
    } else {
        value = stored.get<std::string>();
    }
}
