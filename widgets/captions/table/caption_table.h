#pragma once

#include "captions/table/caption_model.h"
#include "captions/table/text_block.h"
#include "common/session.h"

#include <QTableView>

namespace crosscap::captions {

class ScoreHeader;
class WordPopup;

/// Draws a CaptionModel. Only the rows in sight are laid out, so it takes any number.
class CaptionTable : public QTableView {
    Q_OBJECT

public:
    CaptionTable(Session& session, CaptionModel& model);

    ScoreHeader& header() const { return *header_; }

    /// Makes the image with this DomainImage::key current and scrolls to it. False if no row shows it.
    bool reveal(const std::string& key);

    /// In the viewport.
    QRect wordRect(const QModelIndex& cell, const WordPlace& place) const;

protected:
    bool viewportEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    class Delegate;

    struct Focus {
        QModelIndex cell;
        WordPlace place;

        bool operator==(const Focus&) const = default;
    };

    std::size_t referencesShown(int row) const;
    TextBlock textOf(const QModelIndex& cell) const;
    QString footerOf(const QModelIndex& cell) const;
    QRect starRect(int row) const;
    std::optional<ImageRef> refOf(int row) const;

    void paintCell(QPainter& painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const;
    void paintPicture(QPainter& painter, const QRect& box, const QModelIndex& cell) const;
    void fitColumns();
    void fitRowsInSight();
    std::optional<Focus> wordAt(const QPoint& point) const;
    void focusWord(const std::optional<Focus>& focus);
    void stepWord(int direction);

    Session& session_;
    CaptionModel& model_;
    ScoreHeader* header_;
    WordPopup* popup_;
    QTimer fitTimer_;
    std::optional<Focus> focus_;
};

} // namespace crosscap::captions
