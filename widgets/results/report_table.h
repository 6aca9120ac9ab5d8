#pragma once

#include "common/session.h"
#include "sweeps/report_tables.h"

#include <QMenu>
#include <QTableWidget>

namespace crosscap {

/// A report's rows, sorted by any column, with a choice of columns.
class ReportTable : public QTableWidget {
    Q_OBJECT

public:
    explicit ReportTable(Session& session);

    void setReport(Report report);
    /// The place in the report of the current row.
    std::optional<std::size_t> currentPlace() const;
    /// With a tick for each column.
    QMenu* columnMenu() const { return menu_; }

    /// The columns and the order, as the workspace remembers them. Null gives the usual ones.
    Json choices() const;
    void adopt(const Json& choices);

    /// Puts the rows back in the report's order.
    void unsort() { sortedBy_.clear(); }
    /// With its rows as they are sorted here, but those of each group and section together, as a paper has
    /// them.
    Report sortedReport() const;

    /// As high as its rows.
    QSize sizeHint() const override;

Q_SIGNALS:
    /// With its place in the report.
    void rowActivated(int row);
    void choicesChanged();

private:
    bool shows(const std::string& column) const;
    /// Places in the report, of the rows from the top.
    std::vector<std::size_t> rowOrder() const;
    void fill();

    Session& session_;
    QMenu* menu_;
    Report report_;
    TextRows cells_; ///< of every column
    std::vector<std::string> usual_;
    std::map<std::string, bool> ticked_; ///< the user's own choices
    std::string sortedBy_;
    bool descending_ = false;
};

} // namespace crosscap
