#include "sweeps/table_layout.h"

#include "sweeps/report.h"

namespace crosscap {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowChoice, keys, label, name, section, hidden, baseline)

namespace {

constexpr int tableLayoutVersion = 1;

fs::path layoutFile(const Workspace& workspace, const std::string& sweep) {
    return (sweep.empty() ? workspace.folder() : sweepFolder(workspace, sweep)) / "table.json";
}

} // namespace

TableLayout readTableLayout(const Workspace& workspace, const std::string& sweep) {
    const fs::path file = layoutFile(workspace, sweep);
    return fs::exists(file)
               ? readVersionedJson(file, tableLayoutVersion,
                                   [](const Json& stored) { return stored.at("rows").get<TableLayout>(); })
               : TableLayout();
}

void writeTableLayout(const Workspace& workspace, const std::string& sweep, TableLayout layout) {
    // A row that is missing for now, such as one whose scores are stale, keeps its name.
    for (RowChoice& earlier : readTableLayout(workspace, sweep)) {
        std::erase_if(earlier.keys, [&](const std::string& key) {
            return std::ranges::any_of(layout,
                                       [&](const RowChoice& choice) { return contains(choice.keys, key); });
        });
        if (!earlier.keys.empty()) {
            layout.push_back(std::move(earlier));
        }
    }
    writeVersionedJson(layoutFile(workspace, sweep), tableLayoutVersion, {{"rows", layout}});
}

TableLayout layoutFor(const std::vector<ReportRow>& rows, const TableLayout& stored) {
    TableLayout layout;
    const auto add = [&](const ReportRow& row, RowChoice choice) {
        auto found = std::ranges::find(layout, row.label, &RowChoice::label);
        if (found == layout.end()) {
            choice.keys.clear();
            choice.label = row.label;
            found = layout.insert(found, std::move(choice));
        }
        appendOnce(found->keys, row.key);
    };
    for (const RowChoice& choice : stored) {
        for (const ReportRow& row : rows) {
            if (contains(choice.keys, row.key)) {
                add(row, choice);
            }
        }
    }
    for (const ReportRow& row : rows) {
        add(row, {});
    }
    return layout;
}

} // namespace crosscap
