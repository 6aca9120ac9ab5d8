#include "common/controls/file_dialogs.h"

#include <QPointer>
#include <QUrl>

namespace crosscap {

std::vector<fs::path> localPaths(const QMimeData& dropped) {
    std::vector<fs::path> paths;
    for (const QUrl& url : dropped.urls()) {
        if (url.isLocalFile()) {
            paths.emplace_back(url.toLocalFile().toStdString());
        }
    }
    return paths;
}

void askForPaths(Session& session, QWidget* parent, const QString& title, const QString& filters,
                 QFileDialog::FileMode mode, std::function<void(const std::vector<fs::path>&)> action) {
    auto* dialog = new QFileDialog(parent, title, {}, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    QObject::connect(&session, &Session::workspaceChanged, dialog, &QDialog::reject);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent,
                     [action = std::move(action)](const QStringList& names) {
                         std::vector<fs::path> paths;
                         std::ranges::transform(names, std::back_inserter(paths), &QString::toStdString);
                         action(paths);
                     });
    dialog->open();
}

QString askForSaveFile(QWidget* parent, const QString& title, const QString& name,
                       const QStringList& formats) {
    // On the heap, since its parent may go while it is open.
    const QPointer dialog = new QFileDialog(parent, title);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    QStringList filters;
    for (const QString& format : formats) {
        filters << QStringLiteral("%1 (*.%2)").arg(format.toUpper(), format);
    }
    dialog->setNameFilters(filters);
    dialog->setDefaultSuffix(formats.front());
    dialog->selectFile(name);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section(' ', 0, 0).toLower());
    });
    QString file = dialog->exec() == QDialog::Accepted ? dialog->selectedFiles().front() : QString();
    delete dialog;
    return file;
}

} // namespace crosscap
