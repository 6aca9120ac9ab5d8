#include "review/review_list.h"

#include "common/controls/empty_state.h"
#include "common/pictures/enlarged_picture.h"
#include "common/style/colors.h"
#include "review/enter_key.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace crosscap {
namespace {

constexpr int rowPadding = 6;
constexpr int captionLines = 2;

} // namespace

class ReviewList::Delegate : public QStyledItemDelegate {
public:
    Delegate(Session& session, ReviewList& list)
        : QStyledItemDelegate(&list), session_(session), model_(list.model_) {}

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
        const QRect picture(text.topLeft(), QSize(text.height() * 4 / 3, text.height()));
        session_.thumbnails().paint(*painter, picture, item.file, Qt::KeepAspectRatioByExpanding);
        text.setLeft(picture.right() + 2 * rowPadding);
        painter->setPen(palette.color(QPalette::Text));
        constexpr std::size_t mostBytes = 400;
        drawWrapped(*painter, text, toQt(caption.text.substr(0, mostBytes)).simplified(), captionLines);

        const QColor muted = palette.color(QPalette::PlaceholderText);
        const std::optional<float> measure = model_.measureOf(entry);
        const QString state =
            (measure ? QString::number(*measure, 'f', 2) + QStringLiteral(" · ") : QString()) +
            originText(caption);
        painter->setPen(
            caption.needsLook() ? toneColor(Tone::Warning, palette)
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
    const ReviewModel& model_;
};

ReviewList::ReviewList(Session& session, ReviewModel& model) : model_(model) {
    setAccessibleName(tr("Captions to review"));
    setModel(&model);
    explainWhenEmpty(*this, tr("No picture matches."));
    setItemDelegate(new Delegate(session, *this));
    setSelectionMode(ExtendedSelection);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->hide();
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize((captionLines + 1) * fontMetrics().height() + 3 * rowPadding);
    verticalScrollBar()->setSingleStep(verticalHeader()->defaultSectionSize() / 2);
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

void ReviewList::keyPressEvent(QKeyEvent* event) {
    if (!isEnter(*event)) {
        QTableView::keyPressEvent(event);
    } else if (!event->isAutoRepeat()) {
        Q_EMIT acceptRequested();
    }
}

void ReviewList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    Q_EMIT currentEntryChanged();
}

} // namespace crosscap
