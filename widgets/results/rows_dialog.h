#pragma once

#include "sweeps/table_layout.h"

#include <QDialog>
#include <QTreeWidget>

namespace crosscap {

/// Renames, orders, hides and groups the rows of a table, and chooses its baseline.
class RowsDialog : public QDialog {
    Q_OBJECT

public:
    RowsDialog(TableLayout layout, QWidget* parent);

    TableLayout chosen() const;

private:
    enum Column { Label, Name, Section, Baseline };

    void moveCurrent(int places);

    TableLayout layout_;
    QTreeWidget* list_ = new QTreeWidget;
};

} // namespace crosscap
