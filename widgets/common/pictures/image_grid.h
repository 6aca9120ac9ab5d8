#pragma once

#include "common/session.h"

#include <QListView>

#include <functional>

namespace crosscap {

/// An item of a loaded domain.
struct GridImage {
    std::shared_ptr<const Domain> domain;
    std::size_t index = 0;

    const Item& item() const { return domain->items[index]; }
    ImageRef ref() const { return {domain->name, item().id}; }
};

/// Thumbnails with text under each, for any number of images: only those in sight are read.
/// Its current image is the session's selection, and its context menu leads to the other panels.
class ImageGrid : public QListView {
    Q_OBJECT

public:
    explicit ImageGrid(Session& session, QWidget* parent = nullptr);

    /// The plain text under the image of a row.
    using Captioner = std::function<QString(int row)>;

    /// Without `text`, each image has its first caption.
    void setImages(std::vector<GridImage> images, Captioner text = {});
    const std::vector<GridImage>& images() const;

    /// The least width of a picture, and how many lines of text go under it. Cells grow to fill the rows.
    void setCellLayout(int pictureWidth, int textLines);

    /// Makes `image` current and scrolls to it. False if the grid lacks it.
    bool reveal(const ImageRef& image);

Q_SIGNALS:
    void currentRowChanged(int row);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Model;
    class Delegate;

    void fitCells();

    Session& session_;
    Model* model_;
    int pictureWidth_ = 140;
    int textLines_ = 2;
};

} // namespace crosscap
