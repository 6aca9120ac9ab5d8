#include "captions/table/word_popup.h"

#include "common/style/colors.h"
#include "features/seen_area.h"

#include <QPainter>
#include <QScreen>

#include <algorithm>

namespace crosscap::captions {
namespace {

constexpr int popupMargin = 12;
constexpr QSize attentionSize(260, 195);
constexpr int listWidth = 190;
constexpr int innerWidth = attentionSize.width() + popupMargin + listWidth;

QString percentText(float probability) {
    return QString::number(100 * probability, 'f', probability < 0.1F ? 1 : 0) + '%';
}

/// Darkens each cell of the grid the less attention it got.
QImage veilOf(const WordInsight& insight) {
    const int side = static_cast<int>(insight.gridSide);
    const float most = std::max(std::ranges::max(insight.attention), 1e-9F);
    QImage veil(side, side, QImage::Format_ARGB32);
    for (int cell = 0; cell < side * side; ++cell) {
        const int darkness = qRound(215 * (1 - insight.attention[cell] / most));
        veil.setPixel(cell % side, cell / side, qRgba(0, 0, 0, darkness));
    }
    return veil;
}

bool hasGrid(const WordInsight& insight) {
    return insight.gridSide > 1 && insight.attention.size() >= insight.gridSide * insight.gridSide;
}

} // namespace

struct WordPopup::Models {
    std::map<std::size_t, std::unique_ptr<CaptionSource>> byColumn;
};

WordPopup::WordPopup(Session& session, QWidget* parent) : QWidget(parent, Qt::ToolTip), session_(session) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    connect(&session.thumbnails(), &ThumbnailCache::ready, this, qOverload<>(&QWidget::update));
    connect(&task_, &Task::failed, this, [this](const QString& message) {
        status_ = message;
        place();
    });
    connect(&task_, &Task::rested, this, [this] { models_ = std::make_shared<Models>(); });
    connect(&session, &Session::workspaceChanged, this, [this] {
        task_.cancel();
        hide();
        board_.reset();
        models_.reset();
        explanation_ = {};
    });
}

void WordPopup::showWord(const std::shared_ptr<const Board>& board, const BoardWord& word,
                         const MarkedText& caption, const QRect& beside) {
    const bool sameCaption = board == board_ && word.row == word_.row && word.column == word_.column;
    if (board != board_) {
        models_ = std::make_shared<Models>();
    }
    board_ = board;
    word_ = word;
    marks_ = caption.words[word.word];
    text_ = caption.text.mid(marks_.start, marks_.length);
    beside_ = beside;
    if (!sameCaption) {
        explain();
    }
    place();
    show();
}

const WordInsight* WordPopup::insight() const {
    return word_.word < explanation_.words.size() ? &explanation_.words[word_.word] : nullptr;
}

std::span<const NeighbourSentence> WordPopup::neighbours() const {
    return board_ ? std::span(board_->caption(word_.row, word_.column)->neighbours)
                  : std::span<const NeighbourSentence>();
}

void WordPopup::explain() {
    explanation_ = {};
    if (!board_->columns[word_.column].evaluation->step) {
        task_.cancel();
        status_ = tr("Imported captions come with no probabilities and no attention.");
        return;
    }
    if (!neighbours().empty()) {
        task_.cancel();
        status_ = tr("The caption is the one of the nearest sentences that agrees most with the others.");
        return;
    }
    status_ = tr("Asking the model…");
    task_.start(
        tr("Explaining a caption"),
        [workspace = session_.workspace(), board = board_, word = word_, models = models_](const Job& job) {
            const BoardColumn& column = board->columns[word.column];
            const DomainImage& image = board->rows[word.row].image;
            std::unique_ptr<CaptionSource>& model = models->byColumn[word.column];
            if (!model) {
                model = openCaptionSource(workspace, {column.choice.run, column.evaluation->step}, job);
            }
            Explanation explanation{
                model->explain(*image.domain, image.index, board->caption(word.row, word.column)->text)};
            if (std::ranges::any_of(explanation.words, hasGrid) && !image.item().file.empty()) {
                explanation.centralShare = centralShareSeen(model->settings(), workspace.folder(), job);
            }
            return explanation;
        },
        [this](Explanation explanation) {
            explanation_ = std::move(explanation);
            status_.clear();
            place();
        });
}

QString WordPopup::remarks() const {
    QStringList lines;
    if (marks_.unsupported) {
        lines << tr("No reference has this word.");
    }
    if (marks_.decider != Decider::Captioner) {
        lines << (marks_.decider == Decider::CriticsAgreed
                      ? tr("The model was unsure, and the critics chose its likeliest word.")
                      : tr("The critics chose this over the model's likeliest word."));
    }
    if (marks_.differs) {
        lines << (word_.column == 0 ? tr("Another column differs here.")
                                    : tr("The first column differs here."));
    }
    if (const WordInsight* known = insight(); known != nullptr && !hasGrid(*known)) {
        lines << (known->attention.empty()
                      ? tr("This model has no attention.")
                      : tr("Its regions are no grid, so its attention cannot be drawn."));
    } else if (known != nullptr) {
        lines << tr("The brighter, the more attention.");
    }
    if (!status_.isEmpty()) {
        lines << status_;
    }
    return lines.join(' ');
}

void WordPopup::place() {
    const int remarksHeight =
        fontMetrics().boundingRect(0, 0, innerWidth, 0, Qt::TextWordWrap, remarks()).height();
    const int body = insight() != nullptr ? attentionSize.height() + popupMargin
                                          : static_cast<int>(neighbours().size()) * (lineHeight() + 3);
    QRect box(beside_.left() - popupMargin, beside_.bottom() + 4,
              innerWidth + 2 * popupMargin + (neighbours().empty() ? 0 : listWidth),
              fontMetrics().height() + body + remarksHeight + 2 * popupMargin + 6);
    const QRect available = parentWidget()->screen()->availableGeometry();
    if (box.bottom() > available.bottom()) {
        box.moveBottom(beside_.top());
    }
    box.moveLeft(std::max(available.left(), std::min(box.left(), available.right() - box.width())));
    setGeometry(box);
    setAccessibleName(text_ + ". " + remarks());
    update();
}

void WordPopup::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().color(QPalette::Base));
    painter.setPen(palette().color(QPalette::Mid));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);

    QRect rest = rect().adjusted(popupMargin, popupMargin, -popupMargin, 0);
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(palette().color(QPalette::Text));
    const WordInsight* known = insight();
    painter.drawText(rest, Qt::TextSingleLine,
                     known
                         ? tr("“%1”, with probability %2").arg(text_, percentText(known->chosen.probability))
                     : neighbours().empty() ? tr("“%1”").arg(text_)
                                            : tr("Nearest sentences, with their share of the vote"));
    painter.setFont(font());
    rest.setTop(rest.top() + fontMetrics().height() + 6);
    if (known != nullptr) {
        paintAttention(painter, QRect(rest.topLeft(), attentionSize), *known);
        paintAlternatives(
            painter, QRect(rest.right() - listWidth, rest.top(), listWidth, attentionSize.height()), *known);
        rest.setTop(rest.top() + attentionSize.height() + popupMargin);
    }
    paintNeighbours(painter, rest);
    rest.setTop(rest.top() + static_cast<int>(neighbours().size()) * (lineHeight() + 3));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(rest, Qt::TextWordWrap, remarks());
}

void WordPopup::paintAttention(QPainter& painter, const QRectF& box, const WordInsight& insight) const {
    const QRectF picture =
        session_.thumbnails().paint(painter, box, board_->rows[word_.row].image.item().file);
    if (!hasGrid(insight)) {
        return;
    }
    QRectF seen = picture;
    if (explanation_.centralShare) {
        const double side = std::min(picture.width(), picture.height()) * *explanation_.centralShare;
        seen.setSize({side, side});
        seen.moveCenter(picture.center());
    }
    // On whole pixels, so that no seam shows.
    seen = seen.toAlignedRect();
    for (const QRect& unseen : QRegion(picture.toAlignedRect()) - seen.toRect()) {
        painter.fillRect(unseen, QColor(0, 0, 0, 215));
    }
    painter.drawImage(
        seen, veilOf(insight).scaled(seen.size().toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

void WordPopup::paintAlternatives(QPainter& painter, const QRectF& box, const WordInsight& insight) const {
    std::vector<WordChoice> choices = insight.alternatives;
    if (std::ranges::count(choices, insight.chosen.word, &WordChoice::word) == 0) {
        choices.push_back(insight.chosen);
    }
    QRectF line(box.topLeft(), QSizeF(box.width(), lineHeight()));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(line, Qt::AlignTop, tr("Likeliest here"));
    for (const WordChoice& choice : choices) {
        line.translate(0, line.height() + 3);
        paintShare(painter, line, toQt(choice.word), choice.probability, choice.word == insight.chosen.word);
    }
}

void WordPopup::paintNeighbours(QPainter& painter, const QRect& box) const {
    QRectF line(box.topLeft(), QSizeF(box.width(), lineHeight()));
    for (const NeighbourSentence& neighbour : neighbours()) {
        paintShare(painter, line, oneLine(neighbour.text), neighbour.weight,
                   neighbour.text == board_->caption(word_.row, word_.column)->text);
        line.translate(0, line.height() + 3);
    }
}

void WordPopup::paintShare(QPainter& painter, const QRectF& line, const QString& text, float share,
                           bool chosen) const {
    const QColor ink = palette().color(chosen ? QPalette::Link : QPalette::Text);
    painter.fillRect(line, palette().color(QPalette::AlternateBase));
    painter.fillRect(QRectF(line.topLeft(), QSizeF(line.width() * share, line.height())),
                     blended(palette().color(QPalette::Base), ink, 0.22));
    const QRectF inside = line.adjusted(6, 0, -6, 0);
    painter.setPen(ink);
    painter.drawText(inside, Qt::AlignVCenter,
                     fontMetrics().elidedText(text, Qt::ElideRight, qRound(line.width()) - 60));
    painter.drawText(inside, Qt::AlignVCenter | Qt::AlignRight, percentText(share));
}

} // namespace crosscap::captions
