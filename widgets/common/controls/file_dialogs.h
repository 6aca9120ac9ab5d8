#pragma once

#include "common/session.h"

#include <QFileDialog>
#include <QMimeData>

namespace crosscap {

/// The files and folders of this machine among what was dropped.
std::vector<fs::path> localPaths(const QMimeData& dropped);

/// Asks for existing files or a folder, without blocking. The dialog closes with the workspace.
void askForPaths(Session& session, QWidget* parent, const QString& title, const QString& filters,
                 QFileDialog::FileMode mode, std::function<void(const std::vector<fs::path>&)> action);

/// Asks where to save, and before replacing a file. `formats` are extensions without a dot. Empty if
/// cancelled.
QString askForSaveFile(QWidget* parent, const QString& title, const QString& name,
                       const QStringList& formats);

} // namespace crosscap
