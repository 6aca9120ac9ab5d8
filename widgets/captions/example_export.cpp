#include "captions/example_export.h"

#include "captions/table/caption_model.h"
#include "captions/table/score_summary.h"
#include "captions/table/text_block.h"
#include "common/pictures/figure_export.h"
#include "data/image.h"
#include "support/strings.h"

#include <QBuffer>
#include <QCoreApplication>

#include <spdlog/spdlog.h>

namespace crosscap::captions {
namespace {

struct Export {
    Q_DECLARE_TR_FUNCTIONS(Export)
};

/// More would not fit the largest page that PDF allows.
constexpr std::size_t mostFigureRows = 60;

/// Null if it cannot be read: the captions are still worth having.
QImage pictureOf(const Item& item) {
    try {
        if (!item.file.empty()) {
            const Image image = readThumbnail(item.file, 480);
            return QImage(image.pixels.data(), image.width, image.height, image.width * 3,
                          QImage::Format_RGB888)
                .convertToFormat(QImage::Format_RGB32);
        }
    } catch (const InputError& error) {
        spdlog::warn("{}", error.what());
    }
    return {};
}

QString footnote(const Board& board) {
    return scopeTitle(board) + ". " + (board.scoreKeys().empty() ? QString() : scaleText(board));
}

/// A table of pictures and text, laid out once and then painted on any device.
class Figure {
public:
    Figure(const Examples& examples, const Job& job) : font_(examples.font) {
        const Board& board = *examples.board;
        font_.setPixelSize(13);
        font_.setHintingPreference(QFont::PreferNoHinting);
        width_ = leftOf(board.columns.size());
        addHeadings(board, examples.key);
        for (const std::size_t row : examples.rows) {
            job.advance(Export::tr("Reading the pictures").toStdString(), std::ssize(pictures_),
                        std::ssize(examples.rows));
            addRow(board, row, examples.key);
        }
        rule();
        const MarkedText legend = legendLine(board);
        bottom_ = add({&legend, 1}, {gap, bottom_}, width_ - 2 * gap, font_, colors_);
        bottom_ = addNote(footnote(board), {gap, bottom_ + 4}, width_ - 2 * gap) + gap;
    }

    QSize size() const { return {qRound(width_), qRound(bottom_)}; }

    void paint(QPainter& painter) const {
        for (const auto& [box, picture] : pictures_) {
            painter.drawImage(box, picture);
        }
        for (const auto& [origin, block] : blocks_) {
            block.paint(painter, origin);
        }
        painter.setPen(QPen(QColor(0xC8CCD2), 0.8));
        for (const double y : rules_) {
            painter.drawLine(QLineF(gap, y, width_ - gap, y));
        }
    }

private:
    static constexpr double gap = 12;
    static constexpr QSizeF pictureSize{160, 120};
    static constexpr double referencesLeft = pictureSize.width() + 2 * gap;
    static constexpr double referencesWidth = 340;
    static constexpr double captionWidth = 240;

    static double leftOf(std::size_t column) {
        return referencesLeft + referencesWidth + gap + static_cast<double>(column) * (captionWidth + gap);
    }

    /// These return where their text ends.
    double add(std::span<const MarkedText> text, const QPointF& origin, double width, const QFont& font,
               const MarkColors& colors) {
        return origin.y() +
               blocks_.emplace_back(origin, TextBlock(text, font, width, colors)).second.height();
    }

    double addNote(const QString& note, const QPointF& origin, double width) {
        QFont small = font_;
        small.setPixelSize(11);
        MarkColors muted = colors_;
        muted.text = muted.muted;
        const MarkedText text{note};
        return add({&text, 1}, origin, width, small, muted);
    }

    double addHeading(const QString& heading, double left, double width) {
        QFont bold = font_;
        bold.setBold(true);
        const MarkedText text{heading};
        return add({&text, 1}, {left, gap}, width, bold, colors_);
    }

    void rule() {
        rules_.push_back(bottom_ + gap / 2);
        bottom_ += gap;
    }

    void addHeadings(const Board& board, const std::string& key) {
        bottom_ = addHeading(Export::tr("References"), referencesLeft, referencesWidth);
        for (std::size_t column = 0; column < board.columns.size(); ++column) {
            double end = addHeading(board.columns[column].title, leftOf(column), captionWidth);
            for (const SummaryLine& line : summaryLines(board, column, key)) {
                if (line.style != TextStyle::Muted) {
                    end = addNote(line.text, {leftOf(column), end}, captionWidth);
                }
            }
            bottom_ = std::max(bottom_, end);
        }
    }

    void addRow(const Board& board, std::size_t row, const std::string& key) {
        rule();
        const double top = bottom_;
        const QImage picture = pictureOf(board.rows[row].image.item());
        const QSizeF size =
            picture.isNull() ? QSizeF(0, 0) : QSizeF(picture.size()).scaled(pictureSize, Qt::KeepAspectRatio);
        pictures_.emplace_back(QRectF({gap + (pictureSize.width() - size.width()) / 2, top}, size), picture);
        const MarkedRow marks = markRow(board, row);
        bottom_ = std::max(top + size.height(),
                           add(marks.references, {referencesLeft, top}, referencesWidth, font_, colors_));
        for (std::size_t column = 0; column < marks.captions.size(); ++column) {
            if (const std::optional<MarkedText>& caption = marks.captions[column]) {
                const double end = add({&*caption, 1}, {leftOf(column), top}, captionWidth, font_, colors_);
                bottom_ = std::max(bottom_, addNote(imageScoreText(board, row, column, key),
                                                    {leftOf(column), end + 4}, captionWidth));
            }
        }
    }

    QFont font_;
    MarkColors colors_{paperPalette()};
    std::vector<std::pair<QRectF, QImage>> pictures_;
    std::vector<std::pair<QPointF, TextBlock>> blocks_;
    std::vector<double> rules_;
    double width_ = 0;
    double bottom_ = 0;
};

QString element(const QString& tag, const QString& text, const QString& style = {}) {
    return '<' + tag + (style.isEmpty() ? style : " class=\"" + style + '"') + '>' + text.toHtmlEscaped() +
           "</" + tag + '>';
}

QString markedHtml(const MarkedText& marked) {
    const MarkColors colors(paperPalette());
    QString html = "<p>";
    int done = 0;
    for (const MarkedWord& word : marked.words) {
        const QString marks = QString(word.differs ? "differs " : "") +
                              (word.unsupported ? "unsupported " : "") +
                              (word.decider == Decider::CriticsAgreed ? "agreed " : "") +
                              (word.decider == Decider::CriticsOverruled ? "overruled " : "") +
                              (word.unknownTo.isEmpty() ? "" : "unknown");
        QString attributes = marks.isEmpty() ? marks : " class=\"" + marks.trimmed() + '"';
        if (word.confidence) {
            const QColor shade = colors.shade(*word.confidence);
            attributes += QString(R"( style="background:%1%2" title="p = %3")")
                              .arg(shade.name())
                              .arg(shade.alpha(), 2, 16, QChar('0'))
                              .arg(*word.confidence, 0, 'f', 2);
        }
        const QString text = marked.text.mid(word.start, word.length).toHtmlEscaped();
        html += marked.text.mid(done, word.start - done).toHtmlEscaped() +
                (attributes.isEmpty() ? text : "<span" + attributes + '>' + text + "</span>");
        done = word.start + word.length;
    }
    return html + marked.text.mid(done).toHtmlEscaped() + "</p>";
}

QString rowHtml(const Board& board, std::size_t row, const std::string& key) {
    const DomainImage& image = board.rows[row].image;
    QString html = "<tr><td>";
    if (const QImage picture = pictureOf(image.item()); !picture.isNull()) {
        QBuffer jpeg;
        jpeg.open(QIODevice::WriteOnly);
        picture.save(&jpeg, "JPEG", 88);
        html += R"(<img alt="" src="data:image/jpeg;base64,)" + QString::fromLatin1(jpeg.data().toBase64()) +
                "\">";
    }
    // Only the name: the folders of a dropped picture are nobody else's business.
    html += element("p", oneLine(fs::path(image.item().image).filename()), "note") + "</td><td>";
    const MarkedRow marks = markRow(board, row);
    for (const MarkedText& reference : marks.references) {
        html += markedHtml(reference);
    }
    for (std::size_t column = 0; column < marks.captions.size(); ++column) {
        html += "</td><td>";
        if (const std::optional<MarkedText>& caption = marks.captions[column]) {
            html += markedHtml(*caption) + element("p", imageScoreText(board, row, column, key), "note");
        }
    }
    return html + "</td></tr>\n";
}

QString pageOf(const Examples& examples, const Job& job) {
    const Board& board = *examples.board;
    QString html = R"(<!DOCTYPE html>
<html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
body { font: 15px/1.45 sans-serif; color: #1d232b; background: #fff; margin: 2em }
table { border-collapse: collapse }
th, td { text-align: left; vertical-align: top; padding: .7em; border-bottom: 1px solid #d5d8dd; min-width: 14em }
p { margin: 0 0 .3em; overflow-wrap: anywhere }
img { max-width: 240px; max-height: 180px }
span { border-radius: 3px; text-underline-offset: 3px }
.note { color: #5f6670; font-size: 85%; font-weight: normal }
.legend { word-spacing: .1em; white-space: pre-wrap }
.differs { color: #1d5fc2; font-weight: bold }
.unsupported { text-decoration: underline wavy #be2f2a }
.unknown { text-decoration: underline dotted }
.agreed { outline: 1px dashed #5f6670 }
.overruled { outline: 1.5px solid }
</style>
)";
    html += element("title", scopeTitle(board)) + "</head><body>\n" + element("p", footnote(board)) +
            "<div class=\"legend\">" + markedHtml(legendLine(board)) + "</div>\n<table><tr>" +
            element("th", Export::tr("Image")) + element("th", Export::tr("References"));
    for (std::size_t column = 0; column < board.columns.size(); ++column) {
        html += "<th>" + element("p", board.columns[column].title);
        for (const SummaryLine& line : summaryLines(board, column, examples.key)) {
            html += element("p", line.text, "note");
        }
        html += "</th>";
    }
    html += "</tr>\n";
    std::int64_t done = 0;
    for (const std::size_t row : examples.rows) {
        job.advance(Export::tr("Reading the pictures").toStdString(), done++, std::ssize(examples.rows));
        html += rowHtml(board, row, examples.key);
    }
    return html + "</table></body></html>\n";
}

} // namespace

void writeExamples(const fs::path& file, const Examples& examples, const Job& job) {
    const std::string extension = lowerAscii(file.extension().string());
    if (extension == ".html" || extension == ".htm") {
        writeFileAtomically(file, pageOf(examples, job).toStdString());
        return;
    }
    if (examples.rows.size() > mostFigureRows) {
        throw InputError(file, Export::tr("a figure holds at most %1 examples; an HTML page holds any number")
                                   .arg(mostFigureRows)
                                   .toStdString());
    }
    const Figure figure(examples, job);
    writeFigure(file, figure.size(), [&](QPainter& painter) { figure.paint(painter); });
}

} // namespace crosscap::captions
