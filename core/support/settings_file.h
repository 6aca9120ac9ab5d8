#pragma once

#include "support/files.h"
#include "support/json.h"
#include "support/settings.h"

namespace crosscap {

/// Reads a TOML file in any encoding that readTextFile takes, with keys in any case. Tables become dotted
/// keys, and each value is checked against `specs`. Errors name the file and the line.
Settings readSettingsFile(const fs::path& file, const std::vector<SettingSpec>& specs);

/// What release 0.1 stored may hold two settings that no longer exist.
bool isRetired(const std::string& key);

/// TOML that readSettingsFile reads back as `settings`.
std::string settingsToToml(const Settings& settings);

} // namespace crosscap

template <>
struct nlohmann::adl_serializer<crosscap::SettingValue> {
    static void to_json(json& stored, const crosscap::SettingValue& value) {
        std::visit([&](const auto& held) { stored = held; }, value);
    }
    static void from_json(const json& stored, crosscap::SettingValue& value);
};
