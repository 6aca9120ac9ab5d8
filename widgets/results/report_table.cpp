#include "results/report_table.h"

#include "common/style/colors.h"
#include "support/strings.h"

#include <QHeaderView>
#include <QScrollBar>

namespace crosscap {
namespace {

/// The figure that a cell such as "+3.1", "≤0.001" or "35.2 ± 0.4" starts with.
std::optional<double> figureIn(const std::string& cell) {
    const std::string_view rest =
        std::string_view(cell).substr(std::min(cell.find_first_of("-0123456789"), cell.size()));
    return parseReal(rest.substr(0, rest.find(' ')));
}

} // namespace

ReportTable::ReportTable(Session& session) : session_(session), menu_(new QMenu(this)) {
    setAccessibleName(tr("Table of results"));
    setToolTip(tr("Click a title to sort. Double-click a row, or press Enter, to open its runs."));
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setAlternatingRowColors(true);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setSortIndicatorShown(true);
    horizontalHeader()->setHighlightSections(false);
    connect(this, &QTableWidget::cellActivated, this,
            [this](int row) { Q_EMIT rowActivated(static_cast<int>(rowOrder()[row])); });
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
        const std::string& title = cells_.front()[column];
        descending_ = title == sortedBy_ ? !descending_ : !isTextColumn(cells_, column);
        sortedBy_ = title;
        fill();
        Q_EMIT choicesChanged();
    });
}

std::optional<std::size_t> ReportTable::currentPlace() const {
    return currentRow() < 0 ? std::nullopt : std::optional(rowOrder().at(currentRow()));
}

void ReportTable::setReport(Report report) {
    report_ = std::move(report);
    cells_ = reportCells(report_, {.allScores = true});
    usual_ = reportCells(report_).front();
    // With these, the test and the controls would be out of sight on a small screen.
    std::erase_if(usual_, [this](const std::string& title) {
        return !report_.tuning &&
               (title.starts_with(meteorKey) || title == "ROUGE-L" || title == nativeSpiceKey);
    });
    menu_->clear();
    for (const std::string& title : cells_.front() | std::views::drop(2)) {
        QAction* action = menu_->addAction(plainButtonText(toQt(title)));
        action->setCheckable(true);
        action->setChecked(shows(title));
        connect(action, &QAction::toggled, this, [this, title](bool shown) {
            ticked_[title] = shown;
            fill();
            Q_EMIT choicesChanged();
        });
    }
    fill();
}

Json ReportTable::choices() const {
    return {{"columns", ticked_}, {"sorted_by", sortedBy_}, {"descending", descending_}};
}

void ReportTable::adopt(const Json& choices) {
    const Json given = choices.is_object() ? choices : Json::object();
    ticked_ = given.value("columns", std::map<std::string, bool>());
    sortedBy_ = given.value("sorted_by", "");
    descending_ = given.value("descending", false);
}

bool ReportTable::shows(const std::string& column) const {
    return ticked_.contains(column) ? ticked_.at(column) : std::ranges::count(usual_, column) > 0;
}

std::vector<std::size_t> ReportTable::rowOrder() const {
    std::vector<std::size_t> order = firstIndices(cells_.size() - 1);
    const std::size_t column = std::ranges::find(cells_.front(), sortedBy_) - cells_.front().begin();
    if (column == cells_.front().size()) {
        return order;
    }
    const auto keyOf = [&](std::size_t row) {
        const std::string& cell = cells_[row + 1][column];
        const bool isText = isTextColumn(cells_, column) && !parseReal(cell);
        return std::pair(isText ? std::nullopt : figureIn(cell), cell);
    };
    std::ranges::stable_sort(order, [&](std::size_t one, std::size_t other) {
        return descending_ ? keyOf(other) < keyOf(one) : keyOf(one) < keyOf(other);
    });
    std::ranges::stable_partition(order, [&](std::size_t row) { return cells_[row + 1][column] != "-"; });
    if (!report_.tuning && column > 0) { // rows that saw more of their target are not ranked among the others
        std::ranges::stable_sort(order, {}, [this](std::size_t row) { return report_.rows[row].gave; });
    }
    return order;
}

void ReportTable::fill() {
    const std::vector<std::string>& titles = cells_.front();
    const std::vector<std::size_t> order = rowOrder();
    QFont bold = font();
    bold.setBold(true);
    setColumnCount(static_cast<int>(titles.size()));
    setRowCount(static_cast<int>(order.size()));
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    for (int column = 0; column < columnCount(); ++column) {
        const auto cellOf = [&](const std::string& text) {
            auto* cell = new QTableWidgetItem(toQt(text));
            const bool left = isTextColumn(cells_, column) && column + 1 < columnCount();
            cell->setTextAlignment(Qt::AlignVCenter | (left ? Qt::AlignLeft : Qt::AlignRight));
            return cell;
        };
        setHorizontalHeaderItem(column, cellOf(titles[column]));
        for (int row = 0; row < rowCount(); ++row) {
            QTableWidgetItem* cell = cellOf(cells_[order[row] + 1][column]);
            cell->setFont(isBest(report_, order[row], titles[column]) ? bold : font());
            if (column == 0 && !report_.tuning) {
                cell->setIcon(colorDot(session_.domainColor(report_.rows[order[row]].plan.target)));
            }
            setItem(row, column, cell);
        }
        setColumnHidden(column, !shows(titles[column]));
        if (titles[column] == sortedBy_) {
            horizontalHeader()->setSortIndicator(column,
                                                 descending_ ? Qt::DescendingOrder : Qt::AscendingOrder);
        }
    }
    resizeColumnsToContents();
    for (int column = 0; column < columnCount(); ++column) {
        setColumnWidth(column, columnWidth(column) + fontMetrics().averageCharWidth());
    }
    updateGeometry();
}

QSize ReportTable::sizeHint() const {
    return {QTableWidget::sizeHint().width(),
            horizontalHeader()->sizeHint().height() + verticalHeader()->length() +
                horizontalScrollBar()->sizeHint().height() + 2 * frameWidth()};
}

Report ReportTable::sortedReport() const {
    Report sorted = report_;
    if (!sorted.tuning) {
        std::vector<std::size_t> order = rowOrder();
        std::ranges::stable_sort(order, {}, [this](std::size_t row) {
            const ReportRow& own = report_.rows[row];
            return std::ranges::find_if(report_.rows, [&](const ReportRow& other) {
                return other.isInGroupOf(own) && other.section == own.section;
            });
        });
        sorted.rows = mapped(order, [this](std::size_t row) { return report_.rows[row]; });
    }
    return sorted;
}

} // namespace crosscap
