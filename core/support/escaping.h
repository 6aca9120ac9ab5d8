#pragma once

#include <optional>
#include <string>
#include <string_view>

// Users' text, made to stay text wherever it is written.
namespace crosscap {

/// One word of a POSIX shell.
std::string shellWord(std::string_view text);

/// One quoted cell of a CSV file, which no spreadsheet takes for a formula.
std::string csvText(std::string_view text);
/// The text that such a cell was made of, once a CSV reader has taken its quotes off.
std::string_view csvTextUndone(std::string_view cell);

/// Empty for no number. Without `digits`, as many as it takes to read the same number back.
std::string csvNumber(std::optional<double> number, std::optional<int> digits = {});

/// For an element or an attribute.
std::string htmlText(std::string_view text);

/// These two also turn line breaks into spaces, so that the text fits a table's cell.
std::string markdownText(std::string_view text);
std::string latexText(std::string_view text);

} // namespace crosscap
