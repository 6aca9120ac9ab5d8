#pragma once

#include "sweeps/report.h"

namespace crosscap {

using TextRows = std::vector<std::vector<std::string>>;

/// The header, then a row for each of the report's. The first two columns are text, the others figures.
/// Without `allScores`, it has those of the papers' short tables.
TextRows reportCells(const Report& report, bool allScores = false);

std::string markdownReport(const Report& report, bool allScores = false);
/// A table environment; it needs the booktabs package.
std::string latexReport(const Report& report, bool allScores = false);
/// One number to a cell, on the reference scorer's scale.
std::string csvReport(const Report& report);

} // namespace crosscap
