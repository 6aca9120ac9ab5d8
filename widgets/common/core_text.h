#pragma once

#include "support/settings.h"

#include <QCoreApplication>

namespace crosscap {

/// The core has no Qt, so translations/settings_*.ts are keyed by its English text, which is the fallback.
inline QString helpText(const SettingSpec& spec) {
    return QCoreApplication::translate("SettingHelp", spec.help.c_str());
}

} // namespace crosscap
