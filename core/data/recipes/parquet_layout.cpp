// Parquet files, which may hold the pictures themselves.
#include "data/containers/parquet.h"
#include "data/image.h"
#include "data/recipes/file_proposal.h"
#include "data/recipes/part_reader.h"
#include "support/hash.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace crosscap {
namespace {

bool holdsPictures(const fs::path& file, const std::string& column) {
    const std::vector<std::vector<std::int64_t>> rows = parquetCellsByRow(file, column);
    return std::ranges::any_of(
        rows | std::views::take(sampledRecords) | std::views::join,
        [&](std::int64_t cell) { return isPicture(*parquetBytes(file, column, cell)); });
}

/// As where a picture has a row for each of its captions.
bool repeatsPictures(const fs::path& file, const std::string& column) {
    const std::vector<std::vector<std::int64_t>> rows = parquetCellsByRow(file, column);
    std::unordered_set<std::uint64_t> seen;
    return std::ranges::any_of(rows | std::views::join, [&](std::int64_t cell) {
        const std::shared_ptr<const std::string_view> bytes = parquetBytes(file, column, cell);
        return !bytes->empty() && !seen.insert(hash64(*bytes)).second;
    });
}

/// "image" for Hugging Face's "image.bytes" and "image.list.element.bytes".
std::string shownName(const std::string& column) {
    const std::string name = column.substr(0, column.find(".list."));
    return name.ends_with(".bytes") ? name.substr(0, name.rfind('.')) : name;
}

} // namespace

std::optional<Proposal> proposeParquet(const fs::path& file, const Evidence& evidence) {
    Proposal draft{file, Format::Parquet, {.container = Container::Parquet}};
    const std::unique_ptr<Records> records = openRecords(draft.part, file, evidence.source);
    std::vector<std::string> columns = parquetByteColumns(file);
    std::erase_if(columns, [&](const std::string& column) { return !holdsPictures(file, column); });
    DataSource source = evidence.source;
    if (const auto asked = std::ranges::find(columns, source.imageColumn, shownName);
        asked != columns.end()) {
        columns = {*asked};
        source.imageColumn.clear();
    }
    // Beside a column of single pictures, a list holds their masks or crops.
    const auto isList = [](const std::string& column) { return column.find(".list.") != std::string::npos; };
    if (!std::ranges::all_of(columns, isList)) {
        std::erase_if(columns, isList);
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
        draft.part.joinCopies = repeatsPictures(file, columns.front());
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
