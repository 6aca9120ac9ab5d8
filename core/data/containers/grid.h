#pragma once

#include "data/containers/records.h"
#include "support/files.h"

namespace crosscap {

using Cells = std::vector<std::string>;

/// A table's rows, from the top.
class RowSource {
public:
    virtual ~RowSource() = default;

    /// The next row that is not blank, without its empty last cells. False at the end.
    virtual bool next(Cells& row) = 0;
    /// Where that row began.
    virtual std::size_t line() const = 0;
};

using RowOpener = std::function<std::unique_ptr<RowSource>()>;

/// Where a table lies in its rows.
struct GridLayout {
    std::int64_t titleRows = 0;
    bool header = false;
    std::int64_t columns = 0;  ///< of a table without a header
    bool padded = false;       ///< its writer put a space after every separator
    std::string restSeparator; ///< if there is one, a row's extra cells are the rest of its last
};

/// Fields are columns, by name in any spelling or by number from 1.
std::unique_ptr<Records> gridRecords(RowOpener open, const GridLayout& layout, const fs::path& file);

/// CSV and its kin, as spreadsheets write them and as scripts that know nothing of quoting do.
RowOpener delimitedRows(std::shared_ptr<const std::string> text, char separator, const fs::path& file);

/// Lines of a name, white space and a text in which quotes are ordinary characters. Others have one cell.
RowOpener tokenRows(std::shared_ptr<const std::string> text);

/// Row N has line N of each text. Throws InputError, naming `file`, if they differ in length.
RowOpener alignedRows(std::vector<std::string> texts, const fs::path& file);

/// The sheets of an Excel workbook, by name and in order.
std::vector<std::pair<std::string, RowOpener>> xlsxSheets(const fs::path& file, bool keepsEscapes = false);

/// Drops the empty cells at the end of `row`, and returns whether any is left.
bool trimRow(Cells& row);

} // namespace crosscap
