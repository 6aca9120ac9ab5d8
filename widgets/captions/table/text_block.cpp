#include "captions/table/text_block.h"

#include "common/style/colors.h"

#include <QCoreApplication>

#include <algorithm>

namespace crosscap::captions {
namespace {

constexpr double lineGap = 2;
constexpr double paragraphGap = 4;

struct Legend {
    Q_DECLARE_TR_FUNCTIONS(Legend)
};

QPolygonF wave(double left, double right, double middle) {
    constexpr double halfPeriod = 2;
    QPolygonF points;
    for (int index = 0; left + index * halfPeriod <= right; ++index) {
        points << QPointF(left + index * halfPeriod, middle + (index % 2 == 0 ? -0.8 : 0.8));
    }
    return points;
}

} // namespace

MarkColors::MarkColors(const QPalette& palette)
    : text(palette.color(QPalette::Text)), muted(palette.color(QPalette::PlaceholderText)),
      doubt(blended(palette.color(QPalette::Base), QColor(0xE69F00), isDark(palette) ? 0.42 : 0.5)),
      differs(toneColor(Tone::Info, palette)), unsupported(toneColor(Tone::Error, palette)) {}

QColor MarkColors::shade(float confidence) const {
    // Most words of a real caption have a probability near one half, which is no news.
    constexpr float sureEnough = 0.3F;
    QColor color = doubt;
    color.setAlphaF(std::clamp(1 - confidence / sureEnough, 0.0F, 1.0F));
    return color;
}

QPalette paperPalette() {
    QPalette palette(Qt::white, Qt::white);
    palette.setColor(QPalette::Text, QColor(0x1D232B));
    palette.setColor(QPalette::PlaceholderText, QColor(0x5F6670));
    return palette;
}

MarkedText legendLine(const Board& board, const Marks& hidden) {
    MarkedText legend;
    const auto add = [&](Mark mark, QString meaning, MarkedWord marks) {
        if (hidden.contains(mark)) {
            return;
        }
        marks.start = static_cast<int>(legend.text.size());
        marks.length = static_cast<int>(meaning.size());
        legend.text += meaning.replace(' ', QChar::Nbsp) + "    ";
        legend.words.push_back(std::move(marks));
    };
    add(Mark::Unsure, Legend::tr("unsure"), {.confidence = 0.05F});
    add(Mark::Differs, Legend::tr("differs"), {.differs = true});
    add(Mark::Unsupported, Legend::tr("in no reference"), {.unsupported = true});
    add(Mark::Unknown, Legend::tr("outside the vocabulary"), {.unknownTo = QStringList(QString())});
    if (std::ranges::any_of(board.columns, [](const BoardColumn& column) {
            return column.evaluation && column.evaluation->decoder == "planning";
        })) {
        add(Mark::Critics, Legend::tr("critics agreed"), {.decider = Decider::CriticsAgreed});
        add(Mark::Critics, Legend::tr("critics overruled"), {.decider = Decider::CriticsOverruled});
    }
    return legend;
}

TextBlock::TextBlock(std::span<const MarkedText> paragraphs, const QFont& font, double width,
                     const MarkColors& colors)
    : colors_(colors) {
    for (const MarkedText& paragraph : paragraphs) {
        height_ += layouts_.empty() ? 0 : paragraphGap;
        addParagraph(paragraph, font, width);
    }
}

void TextBlock::addParagraph(const MarkedText& paragraph, const QFont& font, double width) {
    QList<QTextLayout::FormatRange> formats;
    for (const MarkedWord& word : paragraph.words) {
        if (word.differs) {
            QTextCharFormat format;
            format.setFontWeight(QFont::Bold);
            format.setForeground(colors_.differs);
            formats.append({word.start, word.length, format});
        }
    }
    QTextLayout& layout = *layouts_.emplace_back(std::make_unique<QTextLayout>(paragraph.text, font));
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true); // so that a figure wraps alike at every resolution
    layout.setTextOption(option);
    layout.setFormats(formats);
    layout.setCacheEnabled(true);
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        line.setPosition({0, height_});
        height_ += line.height() + lineGap;
    }
    layout.endLayout();

    for (int number = 0; number < layout.lineCount(); ++number) {
        const QTextLine line = layout.lineAt(number);
        for (std::size_t index = 0; index < paragraph.words.size(); ++index) {
            const MarkedWord& word = paragraph.words[index];
            const int first = std::max(word.start, line.textStart());
            const int last = std::min(word.start + word.length, line.textStart() + line.textLength());
            if (first < last) {
                const QRectF box(QPointF(line.cursorToX(first), line.y()),
                                 QPointF(line.cursorToX(last), line.y() + line.height()));
                pieces_.push_back(
                    {{layouts_.size() - 1, index}, word, box.normalized(), line.y() + line.ascent()});
            }
        }
    }
}

void TextBlock::paint(QPainter& painter, const QPointF& origin) const {
    painter.save();
    painter.translate(origin);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Piece& piece : pieces_) {
        if (piece.marks.confidence) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colors_.shade(*piece.marks.confidence));
            painter.drawRoundedRect(piece.box.adjusted(-1.5, 0, 1.5, 0), 3, 3);
        }
        if (piece.marks.decider != Decider::Captioner) {
            const bool overruled = piece.marks.decider == Decider::CriticsOverruled;
            painter.setPen(overruled ? QPen(colors_.text, 1.4) : QPen(colors_.muted, 1, Qt::DashLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(piece.box.adjusted(-1.5, 0, 1.5, 0), 3, 3);
        }
        const double under = piece.baseline + 3;
        if (piece.marks.unsupported) {
            painter.setPen(QPen(colors_.unsupported, 1.1));
            painter.drawPolyline(wave(piece.box.left(), piece.box.right(), under));
        }
        if (!piece.marks.unknownTo.isEmpty()) {
            painter.setPen(QPen(colors_.text, 1.4, Qt::DotLine, Qt::FlatCap));
            painter.drawLine(QLineF(piece.box.left(), under - 0.5, piece.box.right(), under - 0.5));
        }
    }
    painter.setPen(colors_.text);
    for (const auto& layout : layouts_) {
        layout->draw(&painter, {});
    }
    painter.restore();
}

std::optional<WordPlace> TextBlock::wordAt(const QPointF& point) const {
    const auto found = std::ranges::find_if(
        pieces_, [&](const Piece& piece) { return piece.box.adjusted(-2, -1, 2, 1).contains(point); });
    return found == pieces_.end() ? std::nullopt : std::optional(found->place);
}

QRectF TextBlock::boxOf(const WordPlace& place) const {
    const auto found = std::ranges::find(pieces_, place, &Piece::place);
    return found == pieces_.end() ? QRectF() : found->box;
}

} // namespace crosscap::captions
