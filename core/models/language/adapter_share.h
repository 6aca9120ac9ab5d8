#pragma once

#include "support/settings.h"

// The settings of how much of its tuning a pretrained captioner keeps when it writes.
namespace crosscap {

inline constexpr const char* adapterShareSetting = "decode.adapter_share";
inline constexpr const char* shareByPictureSetting = "decode.share_by_picture";
/// In a table, in place of a share.
inline constexpr const char* shareByPictureText = "by picture";

inline bool sharesByPicture(const Settings& settings) {
    const auto found = settings.find(shareByPictureSetting);
    return found != settings.end() && settingText(found->second) == "true";
}

/// `overrides` of a run's `own` settings, in which a share that is given holds for every picture.
inline Settings withShareForAll(Settings overrides, const Settings& own) {
    if (overrides.contains(adapterShareSetting) && sharesByPicture(own)) {
        overrides.try_emplace(shareByPictureSetting, false);
    }
    return overrides;
}

} // namespace crosscap
