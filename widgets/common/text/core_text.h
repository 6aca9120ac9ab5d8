#pragma once

#include <QCoreApplication>

#include <string>

namespace crosscap {

/// A setting's help, a method's summary or a sweep's title. The core has no Qt, so translations/settings_*.ts
/// are keyed by its English text, which is the fallback.
inline QString translatedCoreText(const std::string& english) {
    return QCoreApplication::translate("SettingHelp", english.c_str());
}

} // namespace crosscap
