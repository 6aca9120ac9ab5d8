#include "captions/failures/failure_list.h"

#include "common/text/text.h"

#include <QHeaderView>

namespace crosscap::captions {

QString failureTitle(const std::string& title) {
    const std::map<std::string, QString> titles{{"Kind", FailureList::tr("Kind")},
                                                {"By", FailureList::tr("By")},
                                                {"Images", FailureList::tr("Images")},
                                                {"95% interval", FailureList::tr("95% interval")},
                                                {"Lead", FailureList::tr("Lead")},
                                                {"Invented", FailureList::tr("Invented")},
                                                {"Missed", FailureList::tr("Missed")},
                                                {"Confused", FailureList::tr("Confused")},
                                                {"Unsure", FailureList::tr("Unsure")},
                                                {"Changed", FailureList::tr("Changed")},
                                                {"Confidence", FailureList::tr("Confidence")},
                                                {"Word", FailureList::tr("Word")},
                                                {"Times", FailureList::tr("Times")},
                                                {"Times said", FailureList::tr("Times said")},
                                                {"Times due", FailureList::tr("Times due")},
                                                {"Gained", FailureList::tr("Gained")},
                                                {"Lost", FailureList::tr("Lost")}};
    return titles.contains(title) ? titles.at(title) : toQt(title);
}

FailureList::FailureList(const QString& name) {
    setAccessibleName(name);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    connect(this, &QTreeWidget::currentItemChanged, this, &FailureList::choose);
    connect(this, &QTreeWidget::itemPressed, this, &FailureList::choose);
    connect(this, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        choose(item);
        Q_EMIT opened();
    });
}

void FailureList::setTable(FailureTable table) {
    clear();
    table_ = std::move(table);
    QStringList titles;
    std::ranges::transform(table_.rows.front(), std::back_inserter(titles), failureTitle);
    setColumnCount(static_cast<int>(titles.size()));
    setHeaderLabels(titles);
    QFont bold = font();
    bold.setBold(true);
    for (std::size_t row = 0; row < table_.images.size(); ++row) {
        auto* item = new QTreeWidgetItem(this);
        for (int column = 0; column < columnCount(); ++column) {
            item->setText(column, toQt(table_.rows[row + 1][column]));
            item->setToolTip(column, plainToolTip(item->text(column)));
            item->setFont(column, table_.findings[row] ? bold : font());
        }
    }
    const int widest = 26 * fontMetrics().averageCharWidth();
    for (int column = 0; column < columnCount(); ++column) {
        resizeColumnToContents(column);
        setColumnWidth(column, std::min(widest, columnWidth(column) + fontMetrics().averageCharWidth()));
    }
}

void FailureList::choose(const QTreeWidgetItem* item) {
    if (item != nullptr) {
        Q_EMIT chosen(item->text(0), table_.images.at(indexFromItem(item).row()));
    }
}

} // namespace crosscap::captions
