#pragma once

#include "common/session.h"

#include <QWidget>

namespace crosscap {

/// One picture, as large as fits; a double click enlarges it. Subclass it to paint over the picture.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(Session& session, QWidget* parent = nullptr);

    /// An image of the workspace: a click selects it, and its context menu leads to the other panels.
    void setImage(const ImageRef& image);
    /// Any picture file.
    void setFile(const fs::path& file);
    void clear();

    /// Whole, as at first, or cropped to fill the widget.
    void setCropped(bool cropped);

    QSize sizeHint() const override { return {240, 180}; }

Q_SIGNALS:
    void clicked();

protected:
    /// Called after the picture is painted in `picture`.
    virtual void paintOverlay(QPainter& /*painter*/, const QRectF& /*picture*/) {}

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    fs::path shownFile() const;

    Session& session_;
    std::optional<ImageRef> image_;
    std::optional<fs::path> file_;
    bool cropped_ = false;
};

} // namespace crosscap
