#pragma once

#include "sweeps/report.h"

namespace crosscap {

using TextRows = std::vector<std::vector<std::string>>;

struct TableChoice {
    /// By their titles, in any case. The first two always stay. None gives those of the papers' short tables.
    std::vector<std::string> columns;
    bool allScores = false; ///< in place of that short choice
    std::string label = "tab:results";
};

/// The header, then a row for each of the report's rows or trials. Throws InputError for an unknown column.
TextRows reportCells(const Report& report, const TableChoice& choice = {});
/// Or else of figures.
bool isTextColumn(const TextRows& rows, std::size_t column);
/// Whether no other row of its group has a higher score in the column of that title. Those that saw the
/// references do not compete.
bool isBest(const Report& report, std::size_t row, const std::string& column);

std::string markdownReport(const Report& report, const TableChoice& choice = {});
/// The titles of a paper's five columns, as far as the table has them.
std::vector<std::string> paperColumns(const Report& report);
/// A table environment, with the best scores in bold, and those columns unless others are chosen. Its caption
/// has two sentences, and the notes follow as comments.
std::string latexReport(const Report& report, const TableChoice& choice = {});
/// One number to a cell, on the reference scorer's scale.
std::string csvReport(const Report& report);

} // namespace crosscap
