#pragma once

#include "workspace/workspace.h"

namespace crosscap {

/// What the user made of the rows that have one label, on whichever target.
struct RowChoice {
    std::vector<std::string> keys; ///< ReportRow::key of each
    std::string label;             ///< as Crosscap gives it
    std::string name;              ///< in its place; empty for none
    std::string section;           ///< the rows of one stand together, under its title
    bool hidden = false;
    bool baseline = false;

    bool operator==(const RowChoice&) const = default;
};

/// In the order of the table.
using TableLayout = std::vector<RowChoice>;

/// Of a sweep's table, or with an empty name of that of all runs. Empty if none is stored.
TableLayout readTableLayout(const Workspace& workspace, const std::string& sweep);
void writeTableLayout(const Workspace& workspace, const std::string& sweep, TableLayout layout);

struct ReportRow;

/// One choice for each label of `rows`. A label changes as other rows come, so stored choices go by their
/// keys.
TableLayout layoutFor(const std::vector<ReportRow>& rows, const TableLayout& stored);

} // namespace crosscap
