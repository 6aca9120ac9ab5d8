#include "training/later_settings.h"

#include "methods/registry.h"

namespace crosscap {

Settings withLaterSettings(Settings stored) {
    const auto complete = [&](const char* key, const auto& entries) {
        for (const auto& entry : entries) {
            if (stored.contains(key) && settingText(stored.at(key)) == entry.name) {
                for (const SettingSpec& spec : entry.settings) {
                    stored.try_emplace(spec.key, spec.defaultValue);
                }
            }
        }
    };
    complete("method", methods());
    complete("model", models());
    return stored;
}

} // namespace crosscap
