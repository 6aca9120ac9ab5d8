#pragma once

#include "captions/board/marks.h"

#include <QPainter>
#include <QPalette>
#include <QTextLayout>

#include <span>

namespace crosscap::captions {

/// The colours of the marks, on a palette's Base.
struct MarkColors {
    explicit MarkColors(const QPalette& palette);

    /// Clear for a word that the model was sure of.
    QColor shade(float confidence) const;

    QColor text;
    QColor muted;
    QColor doubt;
    QColor differs;
    QColor unsupported;
};

/// Dark on white, whatever the theme.
QPalette paperPalette();

/// The meaning of each mark that `board` can have, marked with it.
MarkedText legendLine(const Board& board, const Marks& hidden);

struct WordPlace {
    std::size_t paragraph = 0;
    std::size_t word = 0;

    bool operator==(const WordPlace&) const = default;
};

/// Marked paragraphs, wrapped to a width. The table and the exported figures both draw them with this.
class TextBlock {
public:
    TextBlock(std::span<const MarkedText> paragraphs, const QFont& font, double width,
              const MarkColors& colors);

    double height() const { return height_; }
    void paint(QPainter& painter, const QPointF& origin) const;

    /// These two measure from the origin.
    std::optional<WordPlace> wordAt(const QPointF& point) const;
    QRectF boxOf(const WordPlace& place) const;

private:
    /// A word, or its part on one line.
    struct Piece {
        WordPlace place;
        MarkedWord marks;
        QRectF box;
        double baseline = 0;
    };

    void addParagraph(const MarkedText& paragraph, const QFont& font, double width);

    MarkColors colors_;
    std::vector<std::unique_ptr<QTextLayout>> layouts_;
    std::vector<Piece> pieces_;
    double height_ = 0;
};

} // namespace crosscap::captions
