#include "captions/table/caption_table.h"

#include "captions/table/score_header.h"
#include "captions/table/word_popup.h"
#include "common/controls/empty_state.h"
#include "common/pictures/enlarged_picture.h"
#include "common/style/colors.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMouseEvent>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolTip>

#include <numbers>

namespace crosscap::captions {
namespace {

constexpr int margin = 10;
constexpr QSize pictureSize(164, 116);
constexpr int starSide = 22;
constexpr int leastColumnWidth = 250;
constexpr int leastRowHeight = pictureSize.height() + starSide + margin + 4;
/// Of a row that is not current. The bird and flower sets have ten.
constexpr std::size_t mostReferences = 5;

QPolygonF starShape(const QPointF& centre, double radius) {
    QPolygonF points;
    for (int corner = 0; corner < 10; ++corner) {
        const double angle = corner * std::numbers::pi / 5;
        points << centre + QPointF(std::sin(angle), -std::cos(angle)) * radius * (corner % 2 == 0 ? 1 : 0.45);
    }
    return points;
}

} // namespace

class CaptionTable::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(CaptionTable& table) : QStyledItemDelegate(&table), table_(table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& cell) const override {
        painter->save();
        painter->setClipRect(option.rect, Qt::IntersectClip);
        table_.paintCell(*painter, option, cell);
        painter->restore();
    }

private:
    const CaptionTable& table_;
};

CaptionTable::CaptionTable(Session& session, CaptionModel& model)
    : session_(session), model_(model), header_(new ScoreHeader(session, model)),
      popup_(new WordPopup(session, this)) {
    setAccessibleName(tr("Captions by image"));
    setAccessibleDescription(tr("Space stars the image. ] and [ step through the words of a caption."));
    setHorizontalHeader(header_);
    setModel(&model);
    setItemDelegate(new Delegate(*this));
    explainWhenEmpty(*this, tr("No row matches. Clear the search, or choose All rows."));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setMouseTracking(true);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn); // else the columns' widths would depend on the rows
    verticalScrollBar()->setSingleStep(30);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(leastRowHeight);

    fitTimer_.setSingleShot(true);
    connect(&fitTimer_, &QTimer::timeout, this, &CaptionTable::fitRowsInSight);
    connect(&model, &CaptionModel::modelReset, this, [this] {
        focusWord({});
        fitColumns();
    });
    connect(&model, &CaptionModel::marksChanged, this, [this] {
        fitTimer_.start();
        viewport()->update();
    });
    connect(this, &QAbstractItemView::activated, this, [this](const QModelIndex& cell) {
        if (cell.column() == CaptionModel::pictureColumn) {
            showEnlarged(session_, model_.image(cell.row()).item().file, this);
        }
    });
    connect(&session.thumbnails(), &ThumbnailCache::ready, viewport(), qOverload<>(&QWidget::update));
}

bool CaptionTable::reveal(const std::string& key) {
    const std::optional<int> row = model_.rowOf(key);
    if (row && *row != currentIndex().row()) {
        setCurrentIndex(model_.index(*row, CaptionModel::firstCaptionColumn));
        scrollTo(currentIndex(), PositionAtTop);
    } else if (row) {
        scrollTo(currentIndex());
    }
    return row.has_value();
}

QRect CaptionTable::wordRect(const QModelIndex& cell, const WordPlace& place) const {
    return textOf(cell).boxOf(place).toAlignedRect().translated(visualRect(cell).topLeft() +
                                                                QPoint(margin, margin));
}

std::size_t CaptionTable::referencesShown(int row) const {
    const std::size_t all = model_.image(row).item().captions.size();
    return row == currentIndex().row() || all <= mostReferences + 1 ? all : mostReferences;
}

TextBlock CaptionTable::textOf(const QModelIndex& cell) const {
    const MarkedRow& marks = model_.marks(cell.row());
    std::span<const MarkedText> paragraphs;
    QFont textFont = font();
    if (cell.column() == CaptionModel::referencesColumn) {
        paragraphs = std::span(marks.references).first(referencesShown(cell.row()));
    } else if (cell.column() >= CaptionModel::firstCaptionColumn) {
        if (const auto& caption = marks.captions[cell.column() - CaptionModel::firstCaptionColumn]) {
            paragraphs = {&*caption, 1};
        }
        textFont.setPointSizeF(textFont.pointSizeF() * 1.15);
    }
    return {paragraphs, textFont, static_cast<double>(columnWidth(cell.column()) - 2 * margin),
            MarkColors(palette())};
}

QString CaptionTable::footerOf(const QModelIndex& cell) const {
    if (cell.column() == CaptionModel::referencesColumn) {
        const std::size_t all = model_.image(cell.row()).item().captions.size();
        const std::size_t hidden = all - referencesShown(cell.row());
        return all == 0 ? tr("No references") : hidden > 0 ? tr("and %1 more").arg(hidden) : QString();
    }
    const Board& board = *model_.board();
    const std::size_t column = cell.column() - CaptionModel::firstCaptionColumn;
    const std::size_t row = model_.boardRow(cell.row());
    return board.caption(row, column) == nullptr ? tr("No caption")
                                                 : imageScoreText(board, row, column, model_.view().key);
}

QRect CaptionTable::starRect(int row) const {
    const QRect cell = visualRect(model_.index(row, CaptionModel::pictureColumn));
    return {cell.left() + margin - 3, cell.top() + margin + pictureSize.height() + 1, starSide, starSide};
}

std::optional<ImageRef> CaptionTable::refOf(int row) const {
    const DomainImage& image = model_.image(row);
    const ImageRef ref{image.domain->name, image.item().id};
    return session_.item(ref) != nullptr ? std::optional(ref) : std::nullopt;
}

void CaptionTable::paintCell(QPainter& painter, const QStyleOptionViewItem& option,
                             const QModelIndex& cell) const {
    const QRect& box = option.rect;
    const QColor base = palette().color(QPalette::Base);
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    painter.fillRect(box, selected ? blended(base, palette().color(QPalette::Highlight), 0.4) : base);
    painter.fillRect(box.left(), box.bottom(), box.width(), 1, lineColor(palette()));
    if (option.state.testFlag(QStyle::State_HasFocus)) {
        painter.fillRect(box.left(), box.top(), 2, box.height(), palette().color(QPalette::Link));
    } else if (cell.column() >= CaptionModel::firstCaptionColumn) {
        painter.fillRect(box.left(), box.top(), 1, box.height(), lineColor(palette()));
    }
    const QRect inside = box.adjusted(margin, margin, -margin, -margin);
    if (cell.column() == CaptionModel::pictureColumn) {
        paintPicture(painter, inside, cell);
        return;
    }
    const TextBlock text = textOf(cell);
    text.paint(painter, inside.topLeft());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(inside.adjusted(0, qRound(text.height()) + 4, 0, margin), footerOf(cell));
    if (focus_ && focus_->cell == cell) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(palette().color(QPalette::Link));
        painter.drawRoundedRect(text.boxOf(focus_->place).translated(inside.topLeft()).adjusted(-2, -1, 2, 1),
                                3, 3);
    }
}

void CaptionTable::paintPicture(QPainter& painter, const QRect& box, const QModelIndex& cell) const {
    const DomainImage& image = model_.image(cell.row());
    session_.thumbnails().paint(painter, QRect(box.topLeft(), pictureSize), image.item().file);

    const QColor muted = palette().color(QPalette::PlaceholderText);
    const QColor gold(0xE69F00);
    const bool starred = model_.isStarred(cell.row());
    const QRect star = starRect(cell.row());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(starred ? gold : muted, 1.1, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(starred ? QBrush(gold) : QBrush());
    painter.drawPolygon(starShape(QRectF(star).center(), 7.5));

    QRect name(star.right() + 3, star.top(), box.right() - star.right() - 3, star.height());
    if (model_.board()->request.scope.kind != Scope::Kind::Split && refOf(cell.row())) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(session_.domainColor(image.domain->name));
        painter.drawEllipse(QPointF(name.left() + 4, QRectF(name).center().y()), 4, 4);
        name.setLeft(name.left() + 13);
    }
    painter.setPen(muted);
    painter.drawText(name, Qt::AlignVCenter,
                     fontMetrics().elidedText(cell.data().toString(), Qt::ElideMiddle, name.width()));
}

void CaptionTable::fitColumns() {
    const int captions = model_.columnCount() - CaptionModel::firstCaptionColumn;
    if (captions < 1) {
        return;
    }
    const int picture = pictureSize.width() + 2 * margin;
    const int rest = viewport()->width() - picture;
    const int width = std::max(leastColumnWidth, qRound(rest / (captions + 1.25)));
    setColumnWidth(CaptionModel::pictureColumn, picture);
    setColumnWidth(CaptionModel::referencesColumn, std::max(leastColumnWidth, rest - captions * width));
    for (int column = 0; column < captions; ++column) {
        setColumnWidth(CaptionModel::firstCaptionColumn + column, width);
    }
    fitTimer_.start();
}

void CaptionTable::fitRowsInSight() {
    if (header_->fitCards()) {
        updateGeometries();
    }
    for (int row = std::max(0, rowAt(0)); row < model_.rowCount() && rowViewportPosition(row) < height();
         ++row) {
        int needed = leastRowHeight;
        for (int column = CaptionModel::referencesColumn; column < model_.columnCount(); ++column) {
            const QModelIndex cell = model_.index(row, column);
            const int footer = footerOf(cell).isEmpty() ? 0 : fontMetrics().height() + 4;
            needed = std::max(needed, qRound(textOf(cell).height()) + footer + 2 * margin);
        }
        setRowHeight(row, needed);
    }
}

std::optional<CaptionTable::Focus> CaptionTable::wordAt(const QPoint& point) const {
    const QModelIndex cell = indexAt(point);
    if (!cell.isValid()) {
        return {};
    }
    const auto place = textOf(cell).wordAt(point - visualRect(cell).topLeft() - QPoint(margin, margin));
    return place ? std::optional(Focus{cell, *place}) : std::nullopt;
}

void CaptionTable::focusWord(const std::optional<Focus>& focus) {
    if (focus == focus_) {
        return;
    }
    focus_ = focus;
    viewport()->update();
    if (!focus) {
        popup_->hide();
        return;
    }
    const std::size_t column = focus->cell.column() - CaptionModel::firstCaptionColumn;
    const MarkedText& caption = *model_.marks(focus->cell.row()).captions[column];
    // Below all of the caption, so that the pointer can go on to any other word.
    QRect beside = wordRect(focus->cell, focus->place);
    beside.setTop(visualRect(focus->cell).top());
    beside.setBottom(beside.top() + margin + qRound(textOf(focus->cell).height()));
    beside.moveTopLeft(viewport()->mapToGlobal(beside.topLeft()));
    popup_->showWord(model_.board(), {model_.boardRow(focus->cell.row()), column, focus->place.word}, caption,
                     beside);
}

void CaptionTable::stepWord(int direction) {
    const QModelIndex cell =
        currentIndex().siblingAtColumn(std::max(currentIndex().column(), CaptionModel::firstCaptionColumn));
    const auto& caption = model_.marks(cell.row()).captions[cell.column() - CaptionModel::firstCaptionColumn];
    if (!caption || caption->words.empty()) {
        return;
    }
    const std::size_t words = caption->words.size();
    const std::size_t from = focus_ && focus_->cell == cell ? focus_->place.word
                             : direction > 0                ? words - 1
                                                            : 0;
    focusWord(Focus{cell, {0, (from + words + direction) % words}});
}

bool CaptionTable::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        focusWord({});
    }
    if (event->type() != QEvent::ToolTip) {
        return QTableView::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QModelIndex cell = indexAt(help->pos());
    QString tip;
    if (cell.column() == CaptionModel::pictureColumn) {
        tip = starRect(cell.row()).contains(help->pos()) ? tr("Star this example (Space)")
                                                         : toQt(model_.image(cell.row()).key());
    } else if (const auto word = wordAt(help->pos());
               word && cell.column() == CaptionModel::referencesColumn) {
        const QStringList runs =
            model_.marks(cell.row()).references[word->place.paragraph].words[word->place.word].unknownTo;
        tip = runs.isEmpty() ? tip : tr("Outside the vocabulary of %1").arg(runs.join("; "));
    }
    QToolTip::showText(help->globalPos(), plainToolTip(tip), this);
    return true;
}

void CaptionTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void CaptionTable::hideEvent(QHideEvent* event) {
    focusWord({});
    QTableView::hideEvent(event);
}

void CaptionTable::scrollContentsBy(int dx, int dy) {
    QTableView::scrollContentsBy(dx, dy);
    focusWord({});
    fitTimer_.start();
}

void CaptionTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    focusWord({});
    fitTimer_.start();
    if (const std::optional<ImageRef> image = current.isValid() ? refOf(current.row()) : std::nullopt) {
        session_.selectImage(*image);
    }
}

void CaptionTable::mouseMoveEvent(QMouseEvent* event) {
    QTableView::mouseMoveEvent(event);
    const std::optional<Focus> word = wordAt(event->pos());
    focusWord(word && word->cell.column() >= CaptionModel::firstCaptionColumn ? word : std::nullopt);
}

void CaptionTable::mousePressEvent(QMouseEvent* event) {
    const int row = rowAt(event->pos().y());
    if (event->button() == Qt::LeftButton && row >= 0 && starRect(row).contains(event->pos())) {
        model_.toggleStar(row);
    } else {
        QTableView::mousePressEvent(event);
    }
}

void CaptionTable::keyPressEvent(QKeyEvent* event) {
    const int key = currentIndex().isValid() ? event->key() : 0;
    if (key == Qt::Key_Space) {
        model_.toggleStar(currentIndex().row());
    } else if (key == Qt::Key_BracketRight || key == Qt::Key_BracketLeft) {
        stepWord(key == Qt::Key_BracketRight ? 1 : -1);
    } else if (key == Qt::Key_Escape && focus_) {
        focusWord({});
    } else {
        QTableView::keyPressEvent(event);
    }
}

void CaptionTable::contextMenuEvent(QContextMenuEvent* event) {
    const QModelIndex cell =
        event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()) : currentIndex();
    if (!cell.isValid()) {
        return;
    }
    focusWord({});
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&model_, &CaptionModel::modelAboutToBeReset, menu, &QMenu::close);
    menu->addAction(model_.isStarred(cell.row()) ? tr("Remove the star") : tr("Star this example"), this,
                    [this, row = cell.row()] { model_.toggleStar(row); });
    menu->addAction(tr("Copy the text"), this,
                    [text = cell.data().toString()] { QApplication::clipboard()->setText(text); });
    if (const std::optional<ImageRef> image = refOf(cell.row())) {
        menu->addSeparator();
        session_.addImageActions(*menu, *image, this);
    }
    menu->popup(event->globalPos());
}

} // namespace crosscap::captions
