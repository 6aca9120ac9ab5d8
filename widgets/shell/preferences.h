#pragma once

#include "common/style/theme.h"
#include "shell/language.h"
#include "support/files.h"

#include <QStringList>

// What the workbench remembers for its user, in $XDG_CONFIG_HOME/crosscap/workbench.ini.
namespace crosscap::preferences {

Theme theme();
void setTheme(Theme theme);

Language language();
void setLanguage(Language language);

/// Newest first, and only those that still exist.
QStringList recentWorkspaces();
void addRecentWorkspace(const fs::path& folder);

struct Layout {
    QByteArray geometry;
    QByteArray window;
    QByteArray docks;
};
Layout layout();
void setLayout(const Layout& layout);

/// Where the sample is made: $CROSSCAP_SAMPLE, or else $XDG_DATA_HOME/crosscap/sample, as in run.sh.
fs::path sampleFolder();
/// The workspace for pictures that are captioned while none is open.
fs::path captionsFolder();

} // namespace crosscap::preferences
