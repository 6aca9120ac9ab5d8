#include "common/pictures/picture_view.h"

#include "common/pictures/enlarged_picture.h"

#include <QMouseEvent>
#include <QPainter>

namespace crosscap {

PictureView::PictureView(Session& session, QWidget* parent) : QWidget(parent), session_(session) {
    setMinimumSize(32, 32);
    connect(&session.thumbnails(), &ThumbnailCache::ready, this, qOverload<>(&QWidget::update));
    connect(&session, &Session::domainsChanged, this, qOverload<>(&QWidget::update));
}

void PictureView::setImage(const ImageRef& image) {
    clear();
    image_ = image;
    setAccessibleName(tr("Image %1 of %2").arg(toQt(image.id), toQt(image.domain)));
}

void PictureView::setFile(const fs::path& file) {
    clear();
    file_ = file;
    setAccessibleName(tr("Image %1").arg(toQt(file.filename())));
}

void PictureView::clear() {
    image_.reset();
    file_.reset();
    setAccessibleName({});
    update();
}

void PictureView::setCropped(bool cropped) {
    cropped_ = cropped;
    update();
}

fs::path PictureView::shownFile() const {
    const Item* item = image_ ? session_.item(*image_) : nullptr;
    return item != nullptr ? item->file : file_.value_or(fs::path());
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    showEnlarged(session_, shownFile(), this);
}

void PictureView::paintEvent(QPaintEvent* /*event*/) {
    if (!image_ && !file_) {
        return;
    }
    QPainter painter(this);
    const Qt::AspectRatioMode mode = cropped_ ? Qt::KeepAspectRatioByExpanding : Qt::KeepAspectRatio;
    paintOverlay(painter, session_.thumbnails().paint(painter, rect(), shownFile(), mode));
}

void PictureView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        if (image_) {
            session_.selectImage(*image_);
        }
        Q_EMIT clicked();
    }
}

void PictureView::contextMenuEvent(QContextMenuEvent* event) {
    if (image_) {
        session_.showImageMenu(*image_, this, event->globalPos());
    }
}

} // namespace crosscap
