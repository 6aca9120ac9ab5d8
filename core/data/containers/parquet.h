#pragma once

#include "support/files.h"

#include <memory>

namespace crosscap {

/// A Parquet file's text and whole numbers, as JSON Lines with a line for each row. Throws InputError for a
/// damaged file, and for one that unpacks to far more than its size.
std::string parquetLines(const fs::path& file);

/// The dotted paths of the columns that hold bytes, such as "image.bytes".
std::vector<std::string> parquetByteColumns(const fs::path& file);

/// The numbers of each row's cells in such a column. Unless it holds lists, that is the row's own number.
std::vector<std::vector<std::int64_t>> parquetCellsByRow(const fs::path& file, const std::string& column);

/// One cell of such a column; empty if it is null. Only its page is read, and the latest pages are kept.
std::shared_ptr<const std::string_view> parquetBytes(const fs::path& file, const std::string& column,
                                                     std::int64_t row);

/// Of the library that reads them.
std::string arrowVersion();

} // namespace crosscap
