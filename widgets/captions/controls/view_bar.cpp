#include "captions/controls/view_bar.h"

#include "common/text/text.h"

#include <QBoxLayout>

namespace crosscap::captions {

ViewBar::ViewBar()
    : search_(new QLineEdit), only_(new QComboBox), key_(new QComboBox), order_(new QComboBox), orders_(1),
      wantedKey_(toQt(ciderKey)) {
    search_->setAccessibleName(tr("Search"));
    search_->setPlaceholderText(tr("Search captions, references and file names"));
    search_->setClearButtonEnabled(true);
    only_->setAccessibleName(tr("Rows to show"));
    only_->addItems({tr("All rows"), tr("Starred"), tr("Captions that differ")});
    key_->setAccessibleName(tr("Score"));
    key_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    order_->setAccessibleName(tr("Order"));
    order_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    order_->setMinimumContentsLength(16);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(search_, 3);
    layout->addWidget(only_);
    layout->addWidget(key_);
    layout->addWidget(order_, 2);

    connect(search_, &QLineEdit::textChanged, this, &ViewBar::changed);
    connect(key_, &QComboBox::currentIndexChanged, this,
            [this] { wantedKey_ = key_->currentData().toString(); });
    for (QComboBox* box : {only_, key_, order_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &ViewBar::changed);
    }
}

void ViewBar::offer(const Board& board) {
    const QSignalBlocker keyBlocker(key_);
    const QSignalBlocker orderBlocker(order_);
    const RowView before = view();
    key_->clear();
    for (const std::string& key : board.scoreKeys()) {
        key_->addItem(toQt(scoreTitle(key)), toQt(key));
    }
    const int wanted = key_->findData(wantedKey_);
    key_->setCurrentIndex(wanted >= 0 ? wanted
                                      : std::max(key_->findData(toQt(ciderKey)), key_->count() > 0 ? 0 : -1));

    order_->clear();
    orders_.clear();
    addOrder(tr("In the data's order"), RowView::Order::AsListed, 0, true);
    for (std::size_t column = 0; column < board.columns.size() && key_->count() > 0; ++column) {
        const QString& title = board.columns[column].title;
        addOrder(tr("Best of %1 first").arg(title), RowView::Order::Score, column, true);
        addOrder(tr("Worst of %1 first").arg(title), RowView::Order::Score, column, false);
        if (column > 0) {
            const QString& first = board.columns.front().title;
            addOrder(tr("Where %1 beats %2").arg(title, first), RowView::Order::Lead, column, true);
            addOrder(tr("Where %1 beats %2").arg(first, title), RowView::Order::Lead, column, false);
        }
    }
    const auto kept = std::ranges::find_if(orders_, [&](const RowView& one) {
        return one.order == before.order && one.column == before.column &&
               one.descending == before.descending;
    });
    order_->setCurrentIndex(kept == orders_.end() ? 0 : static_cast<int>(kept - orders_.begin()));
    key_->setVisible(key_->count() > 0);
    order_->setVisible(key_->count() > 0);
}

RowView ViewBar::view() const {
    RowView view = orders_[std::max(0, order_->currentIndex())];
    view.key = key_->currentData().toString().toStdString();
    view.only = static_cast<RowView::Only>(only_->currentIndex());
    view.listed = listed_;
    view.search = search_->text();
    return view;
}

void ViewBar::clearFilters() {
    search_->clear();
    only_->setCurrentIndex(0);
    only_->removeItem(static_cast<int>(RowView::Only::Listed));
}

void ViewBar::showOnly(const QString& title, std::set<std::string> keys) {
    clearFilters();
    listed_ = std::move(keys);
    only_->addItem(title);
    only_->setCurrentIndex(static_cast<int>(RowView::Only::Listed));
}

void ViewBar::addOrder(const QString& text, RowView::Order order, std::size_t column, bool descending) {
    orders_.push_back({.order = order, .column = column, .descending = descending});
    order_->addItem(text);
}

} // namespace crosscap::captions
