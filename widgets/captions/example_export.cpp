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
constexpr int textPixels = 13;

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

Marks hiddenIn(const Examples& examples, const FigureChoice& choice) {
    Marks hidden = choice.marks ? examples.hidden : allMarks;
    if (choice.references == 0) {
        hidden.insert(Mark::Unknown);
    }
    return hidden;
}

MarkedRow chosenText(const Examples& examples, const FigureChoice& choice, std::size_t row) {
    MarkedRow marks = markRow(*examples.board, row, hiddenIn(examples, choice));
    marks.references.resize(std::min<std::size_t>(
        marks.references.size(), choice.references.value_or(std::numeric_limits<int>::max())));
    return marks;
}

bool showsReferences(const Examples& examples, const FigureChoice& choice) {
    return std::ranges::any_of(examples.rows, [&](std::size_t row) {
        return choice.references != 0 && !examples.board->rows[row].image.item().captions.empty();
    });
}

/// A table of pictures and text, laid out once and then painted on any device.
class Figure {
public:
    Figure(const Examples& examples, const FigureChoice& choice, const Job& job)
        : examples_(examples), choice_(choice), font_(figureFont()),
          width_(choice.paper.size.width() / choice.paper.scale) {
        const Board& board = *examples.board;
        font_.setPixelSize(textPixels);
        font_.setHintingPreference(QFont::PreferNoHinting);
        // In widths of a caption.
        const double references = showsReferences(examples, choice) ? 1.4 : 0;
        const double shares = references + static_cast<double>(board.columns.size());
        pictureSize_ = QSizeF(1, 0.75) * std::min(200.0, 0.8 * width_ / (shares + 0.8));
        const double share = (width_ - referencesLeft()) / shares;
        referencesWidth_ = references * share - gap;
        captionWidth_ = share - gap;
        addHeadings(board, examples.key);
        for (const std::size_t row : examples.rows) {
            job.advance(Export::tr("Reading the pictures").toStdString(), std::ssize(pictures_),
                        std::ssize(examples.rows));
            addRow(board, row, examples.key);
        }
        rule();
        if (const MarkedText legend = legendLine(board, hiddenIn(examples, choice)); !legend.words.empty()) {
            bottom_ = add({&legend, 1}, {gap, bottom_}, width_ - 2 * gap, font_, colors_) + 4;
        }
        bottom_ = addNote(footnote(board), {gap, bottom_}, width_ - 2 * gap);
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

    double referencesLeft() const { return pictureSize_.width() + 2 * gap; }
    double leftOf(std::size_t column) const {
        return referencesLeft() + referencesWidth_ + gap +
               static_cast<double>(column) * (captionWidth_ + gap);
    }

    /// These return where their text ends.
    double add(std::span<const MarkedText> text, const QPointF& origin, double width, const QFont& font,
               const MarkColors& colors) {
        return origin.y() +
               blocks_.emplace_back(origin, TextBlock(text, font, width, colors)).second.height();
    }

    double addNote(const QString& note, const QPointF& origin, double width) {
        if (!choice_.notes) {
            return origin.y();
        }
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
        if (referencesWidth_ > 0) {
            bottom_ = addHeading(Export::tr("References"), referencesLeft(), referencesWidth_);
        }
        for (std::size_t column = 0; column < board.columns.size(); ++column) {
            double end =
                addHeading(choice_.nameOf(board.columns[column].title), leftOf(column), captionWidth_);
            for (const SummaryLine& line : summaryLines(board, column, key)) {
                if (line.style != TextStyle::Muted) {
                    end = addNote(line.text, {leftOf(column), end}, captionWidth_);
                }
            }
            bottom_ = std::max(bottom_, end);
        }
    }

    void addRow(const Board& board, std::size_t row, const std::string& key) {
        rule();
        const double top = bottom_;
        const QImage picture = pictureOf(board.rows[row].image.item());
        const QSizeF size = picture.isNull()
                                ? QSizeF(0, 0)
                                : QSizeF(picture.size()).scaled(pictureSize_, Qt::KeepAspectRatio);
        pictures_.emplace_back(QRectF({gap + (pictureSize_.width() - size.width()) / 2, top}, size), picture);
        const MarkedRow marks = chosenText(examples_, choice_, row);
        bottom_ = std::max(top + size.height(),
                           add(marks.references, {referencesLeft(), top}, referencesWidth_, font_, colors_));
        for (std::size_t column = 0; column < marks.captions.size(); ++column) {
            if (const std::optional<MarkedText>& caption = marks.captions[column]) {
                const double end = add({&*caption, 1}, {leftOf(column), top}, captionWidth_, font_, colors_);
                bottom_ = std::max(bottom_, addNote(imageScoreText(board, row, column, key),
                                                    {leftOf(column), end + 4}, captionWidth_));
            }
        }
    }

    const Examples& examples_;
    const FigureChoice& choice_;
    QFont font_;
    MarkColors colors_{paperPalette()};
    std::vector<std::pair<QRectF, QImage>> pictures_;
    std::vector<std::pair<QPointF, TextBlock>> blocks_;
    std::vector<double> rules_;
    double width_ = 0;
    double bottom_ = 0;
    QSizeF pictureSize_;
    double referencesWidth_ = 0;
    double captionWidth_ = 0;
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

QString rowHtml(const Examples& examples, const FigureChoice& choice, std::size_t row) {
    const Board& board = *examples.board;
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
    const MarkedRow marks = chosenText(examples, choice, row);
    for (const MarkedText& reference : marks.references) {
        html += markedHtml(reference);
    }
    for (std::size_t column = 0; column < marks.captions.size(); ++column) {
        html += "</td><td>";
        if (const std::optional<MarkedText>& caption = marks.captions[column]) {
            html += markedHtml(*caption) +
                    (choice.notes ? element("p", imageScoreText(board, row, column, examples.key), "note")
                                  : QString());
        }
    }
    return html + "</td></tr>\n";
}

QString pageOf(const Examples& examples, const FigureChoice& choice, const Job& job) {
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
    html += element("title", scopeTitle(board)) + "</head><body>\n" +
            element("p", choice.notes ? footnote(board) : QString()) + "<div class=\"legend\">" +
            markedHtml(legendLine(board, hiddenIn(examples, choice))) + "</div>\n<table><tr>" +
            element("th", Export::tr("Image")) + element("th", Export::tr("References"));
    for (std::size_t column = 0; column < board.columns.size(); ++column) {
        html += "<th>" + element("p", choice.nameOf(board.columns[column].title));
        for (const SummaryLine& line : summaryLines(board, column, examples.key)) {
            html += choice.notes ? element("p", line.text, "note") : QString();
        }
        html += "</th>";
    }
    html += "</tr>\n";
    std::int64_t done = 0;
    for (const std::size_t row : examples.rows) {
        job.advance(Export::tr("Reading the pictures").toStdString(), done++, std::ssize(examples.rows));
        html += rowHtml(examples, choice, row);
    }
    return html + "</table></body></html>\n";
}

} // namespace

void offerExampleChoices(FigureDialog& dialog, const Board& board) {
    std::size_t mostReferences = 0;
    for (const BoardRow& row : board.rows) {
        mostReferences = std::max(mostReferences, row.image.item().captions.size());
    }
    QStringList titles;
    std::ranges::transform(board.columns, std::back_inserter(titles), &BoardColumn::title);
    constexpr double pointsInPixel = 72.0 / 96;
    dialog.offerTextSize(textPixels * pointsInPixel);
    dialog.offerReferences(static_cast<int>(mostReferences));
    dialog.offerMarks();
    dialog.offerNotes();
    dialog.offerNames(Export::tr("Names of the columns"), titles);
}

QImage previewOf(Examples examples, const FigureChoice& choice) {
    constexpr int pixelsForOne = 2;
    examples.rows.resize(std::min<std::size_t>(examples.rows.size(), 2));
    const Figure figure(examples, choice, {});
    QImage image(figure.size() * choice.paper.scale * pixelsForOne, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelsForOne);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.scale(choice.paper.scale, choice.paper.scale);
    figure.paint(painter);
    painter.end();
    return image;
}

void writeExamples(const fs::path& file, const Examples& examples, const FigureChoice& choice,
                   const Job& job) {
    const std::string extension = lowerAscii(file.extension().string());
    if (extension == ".html" || extension == ".htm") {
        writeFileAtomically(savingPlace(file), pageOf(examples, choice, job).toStdString());
        return;
    }
    if (examples.rows.size() > mostFigureRows) {
        throw InputError(file, Export::tr("a figure holds at most %1 examples; an HTML page holds any number")
                                   .arg(mostFigureRows)
                                   .toStdString());
    }
    const Figure figure(examples, choice, job);
    writeFigure(file, figure.size(), [&](QPainter& painter) { figure.paint(painter); }, choice.paper.scale);
}

} // namespace crosscap::captions
