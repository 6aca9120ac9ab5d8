#include "shell/preferences.h"

#include "common/text/text.h"

#include <QFileInfo>
#include <QSettings>
#include <QStandardPaths>

namespace crosscap::preferences {
namespace {

constexpr int recentKept = 6;

QSettings stored() {
    return {QSettings::IniFormat, QSettings::UserScope, "crosscap", "workbench"};
}

/// In the order of Theme.
QStringList themeNames() {
    return {"system", "light", "dark"};
}

/// In the order of Language.
QStringList languageNames() {
    return {"system", "en", "zh_CN"};
}

} // namespace

Theme theme() {
    return static_cast<Theme>(
        std::max<qsizetype>(0, themeNames().indexOf(stored().value("theme").toString())));
}

void setTheme(Theme theme) {
    stored().setValue("theme", themeNames().at(static_cast<int>(theme)));
}

Language language() {
    return static_cast<Language>(
        std::max<qsizetype>(0, languageNames().indexOf(stored().value("language").toString())));
}

void setLanguage(Language language) {
    stored().setValue("language", languageNames().at(static_cast<int>(language)));
}

QStringList recentWorkspaces() {
    QStringList folders = stored().value("recent").toStringList();
    folders.removeIf([](const QString& folder) { return !QFileInfo::exists(folder + "/crosscap.toml"); });
    return folders;
}

void addRecentWorkspace(const fs::path& folder) {
    QStringList folders = recentWorkspaces();
    folders.removeAll(toQt(folder));
    folders.prepend(toQt(folder));
    stored().setValue("recent", folders.mid(0, recentKept));
}

Layout layout() {
    const QSettings settings = stored();
    return {settings.value("layout/geometry").toByteArray(), settings.value("layout/window").toByteArray(),
            settings.value("layout/docks").toByteArray()};
}

void setLayout(const Layout& layout) {
    QSettings settings = stored();
    settings.setValue("layout/geometry", layout.geometry);
    settings.setValue("layout/window", layout.window);
    settings.setValue("layout/docks", layout.docks);
}

fs::path captionsFolder() {
    return (QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/crosscap/captions")
        .toStdString();
}

fs::path sampleFolder() {
    const QString data = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation);
    const QString chosen = qEnvironmentVariable("CROSSCAP_SAMPLE");
    return (chosen.isEmpty() ? data + "/crosscap/sample" : chosen).toStdString();
}

} // namespace crosscap::preferences
