#include "common/pictures/enlarged_picture.h"

#include "common/pictures/picture_view.h"

#include <QBoxLayout>
#include <QDialog>
#include <QScreen>

namespace crosscap {

void showEnlarged(Session& session, const fs::path& file, QWidget* parent) {
    if (file.empty()) {
        return;
    }
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setObjectName("enlarged");
    dialog->setWindowTitle(toQt(file.filename()));
    auto* picture = new PictureView(session);
    picture->setFile(file);
    QObject::connect(picture, &PictureView::clicked, dialog, &QDialog::accept);
    QObject::connect(&session, &Session::workspaceChanged, dialog, &QDialog::reject);
    (new QVBoxLayout(dialog))->addWidget(picture);
    dialog->resize(dialog->screen()->availableSize() * 0.85);
    dialog->open();
}

} // namespace crosscap
