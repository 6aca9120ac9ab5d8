#include "review/review_list.h"

#include "common/controls/empty_state.h"
#include "common/pictures/enlarged_picture.h"
#include "common/style/colors.h"
#include "review/enter_key.h"

#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace crosscap {
namespace {

constexpr int rowPadding = 6;
constexpr int captionLines = 2;

QString stateOf(const ListedCaption& caption, std::optional<float> measure, bool isOffStyle) {
    QStringList parts;
    if (measure) {
        parts << QString::number(*measure, 'f', 2);
    }
    if (caption.marks.flagged || !caption.marks.comment.empty()) {
        parts << (caption.marks.flagged ? ReviewList::tr("Flagged") : ReviewList::tr("Comment"));
    }
    parts << (isOffStyle && !caption.needsLook() ? flawTitle(Flaw::Style) : originText(caption));
    return parts.join(QStringLiteral(" · "));
}

} // namespace

class ReviewList::Delegate : public QStyledItemDelegate {
public:
    Delegate(Session& session, ReviewList& list)
        : QStyledItemDelegate(&list), session_(session), list_(list), model_(list.model_) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        const int line = option.fontMetrics.height();
        const int text = (captionLines + 1) * line + 3 * rowPadding;
        if (!list_.isWrapping()) {
            return {line, text};
        }
        const int room =
            list_.maximumViewportSize().width() - list_.verticalScrollBar()->sizeHint().width() - 1;
        return {room / std::max(room / (12 * line), 1), text + 8 * line};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const std::size_t entry = model_.entries()[index.row()];
        const ListedCaption caption = model_.review()->caption(entry);
        const Item& item = model_.review()->item(entry);
        const QPalette& palette = option.palette;
        const QColor base = palette.color(QPalette::Base);
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        painter->fillRect(option.rect, selected ? blended(base, palette.color(QPalette::Link), 0.16) : base);
        painter->fillRect(option.rect.left(), option.rect.bottom(), option.rect.width(), 1,
                          lineColor(palette));

        QRect text = option.rect.adjusted(rowPadding, rowPadding, -rowPadding, -rowPadding);
        const bool isTile = list_.isWrapping();
        const int textHeight = (captionLines + 1) * option.fontMetrics.height() + 2 * rowPadding;
        const QRect picture(text.topLeft(), isTile ? QSize(text.width(), text.height() - textHeight)
                                                   : QSize(text.height() * 4 / 3, text.height()));
        painter->save();
        painter->setOpacity(caption.marks.rejected ? 0.35 : 1);
        session_.thumbnails().paint(*painter, picture, item.file,
                                    isTile ? Qt::KeepAspectRatio : Qt::KeepAspectRatioByExpanding);
        if (isTile) {
            text.setTop(picture.bottom() + rowPadding);
        } else {
            text.setLeft(picture.right() + 2 * rowPadding);
        }
        painter->setPen(palette.color(QPalette::Text));
        constexpr std::size_t mostBytes = 400;
        drawWrapped(*painter, text, toQt(caption.text.substr(0, mostBytes)).simplified(), captionLines);
        painter->restore();

        const QColor muted = palette.color(QPalette::PlaceholderText);
        const bool isOffStyle = isAmong(caption, Only::OffStyle, model_.review()->style());
        const QString state = option.fontMetrics.elidedText(
            stateOf(caption, model_.measureOf(entry), isOffStyle), Qt::ElideRight, text.width());
        painter->setPen(
            caption.marks.rejected                                       ? toneColor(Tone::Error, palette)
            : caption.needsLook() || isOffStyle || caption.marks.flagged ? toneColor(Tone::Warning, palette)
            : caption.isReviewed()
                ? toneColor(caption.origin == Origin::Edited ? Tone::Info : Tone::Success, palette)
                : muted);
        painter->drawText(text, Qt::AlignRight | Qt::AlignBottom, state);
        painter->setPen(muted);
        const int room = text.width() - option.fontMetrics.horizontalAdvance(state) - 2 * rowPadding;
        painter->drawText(text, Qt::AlignBottom,
                          option.fontMetrics.elidedText(toQt(item.id), Qt::ElideMiddle, room));
    }

private:
    Session& session_;
    const ReviewList& list_;
    const ReviewModel& model_;
};

ReviewList::ReviewList(Session& session, ReviewModel& model) : model_(model) {
    setAccessibleName(tr("Captions to review"));
    setModel(&model);
    explainWhenEmpty(*this, tr("No picture matches."));
    setItemDelegate(new Delegate(session, *this));
    setSelectionMode(ExtendedSelection);
    setUniformItemSizes(true);
    setResizeMode(Adjust);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(2 * fontMetrics().height());
    connect(&session.thumbnails(), &ThumbnailCache::ready, viewport(), qOverload<>(&QWidget::update));
    connect(this, &QAbstractItemView::doubleClicked, this, [this, &session](const QModelIndex& index) {
        showEnlarged(session, model_.review()->item(model_.entries()[index.row()]).file, this);
    });
}

std::optional<std::size_t> ReviewList::currentEntry() const {
    return currentIndex().isValid() ? std::optional(model_.entries()[currentIndex().row()]) : std::nullopt;
}

std::vector<std::size_t> ReviewList::selectedEntries() const {
    std::vector<std::size_t> entries;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        entries.insert(entries.end(), model_.entries().begin() + range.top(),
                       model_.entries().begin() + range.bottom() + 1);
    }
    return entries;
}

void ReviewList::goToRow(int row) {
    if (row >= 0 && row < model_.rowCount()) {
        selectionModel()->setCurrentIndex(model_.index(row), QItemSelectionModel::ClearAndSelect);
        scrollTo(currentIndex());
    }
}

void ReviewList::showAsGrid(bool isGrid) {
    setFlow(isGrid ? LeftToRight : TopToBottom);
    setWrapping(isGrid);
    doItemsLayout();
    scrollTo(currentIndex());
}

void ReviewList::keyPressEvent(QKeyEvent* event) {
    if (!isEnter(*event)) {
        QListView::keyPressEvent(event);
    } else if (!event->isAutoRepeat()) {
        Q_EMIT acceptRequested();
    }
}

void ReviewList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    Q_EMIT currentEntryChanged();
}

} // namespace crosscap
