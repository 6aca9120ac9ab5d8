// Parquet files, which may hold the pictures themselves.
#include "data/containers/parquet.h"
#include "data/pictures/header.h"
#include "data/recipes/file_proposal.h"
#include "data/recipes/part_reader.h"
#include "support/hash.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

std::int64_t countRows(Records& records) {
    std::int64_t rows = 0;
    Findings unused;
    records.read({}, [&](const Row&, std::size_t) { return ++rows > 0; }, unused);
    return rows;
}

bool holdsPictures(const fs::path& file, const std::string& column, std::int64_t rows) {
    for (std::int64_t row = 0; row < std::min<std::int64_t>(rows, sampledRecords); ++row) {
        const std::shared_ptr<const std::string> bytes = parquetBytes(file, column, row);
        try {
            readPictureHeader(*bytes, file);
            return true;
        } catch (const InputError&) {
            continue; // a later row may be sound
        }
    }
    return false;
}

/// As where a picture has a row for each of its captions.
bool repeatsPictures(const fs::path& file, const std::string& column, std::int64_t rows) {
    std::unordered_set<std::uint64_t> seen;
    for (std::int64_t row = 0; row < rows; ++row) {
        const std::shared_ptr<const std::string> bytes = parquetBytes(file, column, row);
        if (!bytes->empty() && !seen.insert(hash64(*bytes)).second) {
            return true;
        }
    }
    return false;
}

/// "image" for Hugging Face's "image.bytes".
std::string shownName(const std::string& column) {
    return column.ends_with(".bytes") ? column.substr(0, column.rfind('.')) : column;
}

} // namespace

std::optional<Proposal> proposeParquet(const fs::path& file, const Evidence& evidence) {
    Proposal draft{file, Format::Parquet, {.container = Container::Parquet}};
    const std::unique_ptr<Records> records = openRecords(draft.part, file, evidence.source);
    const std::int64_t rows = countRows(*records);
    std::vector<std::string> columns = parquetByteColumns(file);
    std::erase_if(columns, [&](const std::string& column) { return !holdsPictures(file, column, rows); });
    DataSource source = evidence.source;
    if (const auto asked = std::ranges::find(columns, source.imageColumn, shownName);
        asked != columns.end()) {
        columns = {*asked};
        source.imageColumn.clear();
    }
    if (columns.size() > 1) {
        std::vector<std::string> names = records->fields();
        std::ranges::transform(columns, columns.begin(), shownName);
        names.insert(names.begin(), columns.begin(), columns.end());
        throw AmbiguousColumns(
            file,
            fmt::format("'{}' each hold pictures, so name the image column", joined(columns, "' and '")),
            names);
    }
    if (!columns.empty()) {
        draft.part.embedded = columns.front();
        draft.part.joinCopies = repeatsPictures(file, columns.front(), rows);
        const std::string ownName = shownName(columns.front()) + ".path";
        Findings unused;
        records->read(
            {ownName},
            [&](const Row& row, std::size_t) {
                if (source.imageColumn.empty() && !row.front().empty()) {
                    source.imageColumn = ownName;
                }
                return false;
            },
            unused);
    }
    // A file of pictures is a data set, so what it lacks is worth saying.
    const bool required = evidence.required || !columns.empty();
    return chooseFields(*records, std::move(draft),
                        {source, evidence.pictures, evidence.rules, required, evidence.forScores});
}

} // namespace crosscap
