#include "common/pictures/image_grid.h"

#include "common/pictures/enlarged_picture.h"
#include "common/style/colors.h"

#include <QContextMenuEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace crosscap {
namespace {

constexpr int padding = 6;

int pictureHeight(int width) {
    return width * 3 / 4;
}

} // namespace

class ImageGrid::Model : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    std::vector<GridImage> images;

    void replace(std::vector<GridImage> newImages, Captioner text) {
        beginResetModel();
        images = std::move(newImages);
        text_ = std::move(text);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(images.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid()) {
            return {};
        }
        const Item& item = images[index.row()].item();
        if (role == Qt::DisplayRole || role == Qt::AccessibleTextRole) {
            return text_ ? text_(index.row()) : toQt(item.captions.empty() ? item.id : item.captions.front());
        }
        if (role == Qt::ToolTipRole) {
            return plainToolTip(toQt(item.id) + '\n' + data(index, Qt::DisplayRole).toString());
        }
        return {};
    }

private:
    Captioner text_;
};

class ImageGrid::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(ImageGrid* grid) : QStyledItemDelegate(grid), grid_(*grid) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return grid_.gridSize();
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testFlag(QStyle::State_Selected)) {
            const QColor accent = option.palette.color(QPalette::Link);
            painter->setPen(accent);
            painter->setBrush(blended(option.palette.color(QPalette::Base), accent, 0.12));
            painter->drawRoundedRect(QRectF(option.rect).adjusted(1.5, 1.5, -1.5, -1.5), 6, 6);
        }
        QRect picture = option.rect.adjusted(padding, padding, -padding, -padding);
        QRect text = picture;
        picture.setHeight(pictureHeight(picture.width()));
        text.setTop(picture.bottom() + padding);
        grid_.session_.thumbnails().paint(*painter, picture, grid_.images()[index.row()].item().file,
                                          Qt::KeepAspectRatioByExpanding);
        painter->setPen(option.palette.color(QPalette::Text));
        drawWrapped(*painter, text, index.data().toString().left(400).replace('\n', QChar::LineSeparator),
                    grid_.textLines_);
        painter->restore();
    }

private:
    ImageGrid& grid_;
};

ImageGrid::ImageGrid(Session& session, QWidget* parent)
    : QListView(parent), session_(session), model_(new Model(this)) {
    setAccessibleName(tr("Images"));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new Delegate(this));
    setModel(model_);
    fitCells();
    connect(this, &QAbstractItemView::doubleClicked, this, [this](const QModelIndex& index) {
        showEnlarged(session_, images()[index.row()].item().file, this);
    });
    connect(&session.thumbnails(), &ThumbnailCache::ready, viewport(), qOverload<>(&QWidget::update));
}

void ImageGrid::setImages(std::vector<GridImage> images, Captioner text) {
    model_->replace(std::move(images), std::move(text));
}

const std::vector<GridImage>& ImageGrid::images() const {
    return model_->images;
}

void ImageGrid::setCellLayout(int pictureWidth, int textLines) {
    pictureWidth_ = pictureWidth;
    textLines_ = textLines;
    fitCells();
}

bool ImageGrid::reveal(const ImageRef& image) {
    const auto found = std::ranges::find_if(images(), [&](const GridImage& shown) {
        return shown.item().id == image.id && shown.domain->name == image.domain;
    });
    if (found == images().end()) {
        return false;
    }
    if (const QModelIndex index = model_->index(static_cast<int>(found - images().begin()));
        index != currentIndex()) {
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    }
    scrollTo(currentIndex());
    return true;
}

void ImageGrid::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    if (current.isValid()) {
        session_.selectImage(images()[current.row()].ref());
    }
    Q_EMIT currentRowChanged(current.row());
}

void ImageGrid::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex index =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (index.isValid()) {
        session_.showImageMenu(images()[index.row()].ref(), this, event->globalPos());
    }
}

void ImageGrid::resizeEvent(QResizeEvent* event) {
    fitCells();
    QListView::resizeEvent(event);
}

void ImageGrid::fitCells() {
    const int room = viewport()->width() - 2;
    const int least = pictureWidth_ + 2 * padding;
    const int width = std::max(least, room / std::max(1, room / least));
    const int text = textLines_ > 0 ? textLines_ * fontMetrics().height() + padding : 0;
    const QSize cell(width, pictureHeight(width - 2 * padding) + text + 2 * padding);
    if (cell != gridSize()) {
        setGridSize(cell);
    }
    verticalScrollBar()->setSingleStep(cell.height() / 5);
}

} // namespace crosscap
