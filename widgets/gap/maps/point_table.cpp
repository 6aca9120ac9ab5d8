#include "gap/maps/point_table.h"

#include "common/style/colors.h"

namespace crosscap {

std::optional<ImageRef> imageOf(const GapSample& sample, const GapPoint& point) {
    const Item* item = sample.item(point);
    return item != nullptr ? std::optional(ImageRef{sample.domains[point.domain]->name, item->id})
                           : std::nullopt;
}

class PointTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void replace(std::shared_ptr<const GapSample> sample, std::vector<Column> columns) {
        beginResetModel();
        sample_ = std::move(sample);
        columns_ = std::move(columns);
        endResetModel();
    }

    const GapSample& sample() const { return *sample_; }

    /// Null past the end of a short column.
    const Entry* entry(const QModelIndex& index) const {
        if (!index.isValid() || index.row() >= std::ssize(columns_[index.column()].entries)) {
            return nullptr;
        }
        return &columns_[index.column()].entries[index.row()];
    }

    int rowCount(const QModelIndex& parent) const override {
        std::size_t rows = 0;
        for (const Column& column : columns_) {
            rows = std::max(rows, column.entries.size());
        }
        return parent.isValid() ? 0 : static_cast<int>(rows);
    }

    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(columns_.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const Entry* shown = entry(index);
        if (shown == nullptr || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) {
            return {};
        }
        const QString caption = toQt(sample_->caption(shown->point)).simplified();
        const Item* item = sample_->item(shown->point);
        if (role == Qt::DisplayRole) {
            return caption;
        }
        return plainToolTip(item != nullptr ? toQt(item->id) + '\n' + caption : caption);
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const bool titled =
            orientation == Qt::Horizontal && role == Qt::DisplayRole && section < std::ssize(columns_);
        return titled ? columns_[section].title : QVariant();
    }

private:
    std::shared_ptr<const GapSample> sample_;
    std::vector<Column> columns_;
};

class PointTable::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(PointTable* table) : QStyledItemDelegate(table), table_(*table) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const Entry* entry = table_.model_->entry(index);
        if (entry == nullptr) {
            return;
        }
        const QPalette& colors = option.palette;
        painter->save();
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect,
                              blended(colors.color(QPalette::Base), colors.color(QPalette::Link), 0.12));
        }
        QRect text = option.rect.adjusted(5, 4, -5, -4);
        if (const Item* item = table_.model_->sample().item(entry->point);
            item != nullptr && !item->file.empty()) {
            const QRect picture(text.topLeft(),
                                QSize(std::min(text.height() * 4 / 3, text.width() * 2 / 5), text.height()));
            table_.session_.thumbnails().paint(*painter, picture, item->file, Qt::KeepAspectRatioByExpanding);
            text.setLeft(picture.right() + 8);
        }
        const int line = option.fontMetrics.height();
        painter->setPen(colors.color(QPalette::PlaceholderText));
        painter->drawText(text, Qt::AlignBottom, entry->remark);
        text.setHeight((text.height() / line - 1) * line);
        painter->setPen(colors.color(QPalette::Text));
        painter->drawText(text, Qt::TextWordWrap, index.data().toString().left(400));
        painter->restore();
    }

private:
    PointTable& table_;
};

PointTable::PointTable(Session& session, const QString& name) : session_(session), model_(new Model(this)) {
    setAccessibleName(name);
    setModel(model_);
    setItemDelegate(new Delegate(this));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionMode(SingleSelection);
    setVerticalScrollMode(ScrollPerPixel);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setSectionsClickable(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(5 * fontMetrics().height() + 10);
    connect(&session.thumbnails(), &ThumbnailCache::ready, viewport(), qOverload<>(&QWidget::update));
}

void PointTable::setColumns(std::shared_ptr<const GapSample> sample, std::vector<Column> columns) {
    model_->replace(std::move(sample), std::move(columns));
    scrollToTop();
}

std::optional<ImageRef> PointTable::imageAt(const QModelIndex& index) const {
    const Entry* entry = model_->entry(index);
    return entry != nullptr ? imageOf(model_->sample(), entry->point) : std::nullopt;
}

void PointTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    if (const auto image = imageAt(current)) {
        session_.selectImage(*image);
    }
}

void PointTable::contextMenuEvent(QContextMenuEvent* event) {
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    if (const auto image = imageAt(byMouse ? indexAt(event->pos()) : currentIndex())) {
        session_.showImageMenu(*image, this, event->globalPos());
    }
}

} // namespace crosscap
