#include "data/containers/grid.h"

#include "data/containers/saved_columns.h"
#include "data/reading/names.h"
#include "support/escaping.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

class GridRecords : public Records {
public:
    GridRecords(RowOpener open, GridLayout layout, fs::path file)
        : open_(std::move(open)), layout_(std::move(layout)), file_(std::move(file)) {
        openBody();
        names_.resize(layout_.header ? header_.size() : static_cast<std::size_t>(layout_.columns));
        for (std::size_t column = 0; column < names_.size(); ++column) {
            const std::string_view name = layout_.header ? trimmed(header_[column]) : "";
            const bool usable = !name.empty() && !contains(names_, name);
            names_[column] =
                usable ? std::string(name)
                       : fmt::format("{}{}", name.empty() ? "" : std::string(name) + ' ', column + 1);
        }
    }

    std::vector<std::string> fields() override { return names_; }

    void read(const std::vector<std::string>& fields, const Visitor& visit, Findings& findings) override {
        const std::vector<Column> columns =
            mapped(fields, [&](const std::string& field) { return columnOf(field); });
        const std::unique_ptr<RowSource> rows = openBody();
        const bool savedHere = hasSavedColumns(header_);
        Row row(fields.size());
        for (Cells cells; rows->next(cells);) {
            if (cells == header_) {
                continue; // files that were joined end to end
            }
            if (!fit(cells, rows->line(), findings)) {
                findings.skip("rows with more cells than columns", placeOf(rows->line()));
                continue;
            }
            for (std::size_t field = 0; field < columns.size(); ++field) {
                row[field].clear();
                const std::optional<std::size_t> index = columns[field].index;
                if (index && savedHere) {
                    row[field].emplace_back(csvTextUndone(cells[*index]));
                } else if (index) {
                    std::string_view cell = cells[*index];
                    cell.remove_prefix(layout_.padded ? std::min(cell.find_first_not_of(' '), cell.size())
                                                      : 0);
                    addText(cell, columns[field].joinsWords, row[field]);
                }
            }
            if (!visit(row, rows->line())) {
                return;
            }
        }
    }

private:
    struct Column {
        std::optional<std::size_t> index;
        bool joinsWords = false;
    };

    std::unique_ptr<RowSource> openBody() {
        std::unique_ptr<RowSource> rows = open_();
        Cells skipped;
        for (std::int64_t row = 0; row < layout_.titleRows && rows->next(skipped);) {
            ++row;
        }
        if (layout_.header) {
            rows->next(header_);
        }
        return rows;
    }

    Column columnOf(const std::string& field) const {
        if (field.empty()) {
            return {};
        }
        if (const auto exact = std::ranges::find(names_, field); exact != names_.end()) {
            return {exact - names_.begin()};
        }
        const bool joinsWords = field.ends_with('+');
        if (const auto alike = std::ranges::find(names_, nameKey(field), nameKey); alike != names_.end()) {
            return {alike - names_.begin(), joinsWords};
        }
        if (const std::int64_t number = parseInteger(field).value_or(0);
            number >= 1 && number <= std::ssize(names_)) {
            return {number - 1};
        }
        throw InputError(file_,
                         fmt::format("has no column '{}'; its columns are: {}", field, joined(names_, ", ")));
    }

    std::string placeOf(std::size_t line) const {
        return fmt::format("{}, line {}", file_.filename().string(), line);
    }

    /// Gives `cells` one for each column. False if it has more, and they cannot be told apart.
    bool fit(Cells& cells, std::size_t line, Findings& findings) const {
        const std::size_t width = names_.size();
        const bool hasRest = !layout_.restSeparator.empty() && width > 0;
        if (cells.size() > width) {
            if (!hasRest) {
                return false;
            }
            for (std::size_t extra = width; extra < cells.size(); ++extra) {
                cells[width - 1] += layout_.restSeparator + cells[extra];
            }
            findings.note(file_.filename().string() + " has rows with more cells than columns; the extra "
                                                      "ones were read as the rest of the caption.");
        } else if (hasRest && width > 2 && cells.size() == width - 1) {
            // Kaggle's Flickr30k has a row with no separator between a number and the last cell.
            const std::string cell(trimmed(cells.back()));
            const std::size_t space = cell.find(' ');
            if (space != std::string::npos && parseInteger(cell.substr(0, space)) && !looksLikeImage(cell)) {
                cells.back() = cell.substr(0, space);
                cells.emplace_back(trimmed(cell.substr(space)));
                findings.note(placeOf(line) + " lacks a separator before its caption, and was mended.");
            }
        }
        cells.resize(width);
        return true;
    }

    RowOpener open_;
    GridLayout layout_;
    fs::path file_;
    Cells header_;
    std::vector<std::string> names_;
};

} // namespace

bool trimRow(Cells& row) {
    while (!row.empty() && trimmed(row.back()).empty()) {
        row.pop_back();
    }
    return !row.empty();
}

std::unique_ptr<Records> gridRecords(RowOpener open, const GridLayout& layout, const fs::path& file) {
    return std::make_unique<GridRecords>(std::move(open), layout, file);
}

} // namespace crosscap
