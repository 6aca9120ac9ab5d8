// Where a table lies in a text file or a sheet, and what separates its cells.
#include "data/recipes/file_proposal.h"
#include "support/strings.h"

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

constexpr std::string_view separators = "\t|;,";

/// How the top of a file reads with one separator.
struct TableTop {
    char separator = ',';
    GridLayout layout;
    std::vector<Cells> sample;
    std::size_t knownNames = 0;
    std::size_t imageRows = 0;
    std::size_t width = 0;

    auto merit() const { return std::tuple(imageRows, knownNames, width > 1); }
};

bool namesImage(const Cells& row, const Evidence& evidence) {
    return row.size() > 1 && std::ranges::any_of(row, [&](const std::string& cell) {
               const bool isBareName =
                   evidence.rules == Rules::Current && !parseReal(trimmed(cell)) &&
                   !isKnownColumn(cell, evidence.source) &&
                   ((isAddress(cell) && trimmed(cell).find(' ') == std::string_view::npos) ||
                    evidence.isPicture(cell));
               return (looksLikeImage(cell) || isBareName) && cell.find_first_of("\t|;") == std::string::npos;
           });
}

/// The narrowest width that is common: unquoted separators in captions only ever add cells.
std::size_t usualWidth(const std::vector<Cells>& rows) {
    std::map<std::size_t, std::size_t> counts;
    for (const Cells& row : rows) {
        ++counts[row.size()];
    }
    const auto usual = std::ranges::find_if(
        counts, [&](const auto& count) { return count.first > 1 && 5 * count.second >= rows.size(); });
    return usual == counts.end() ? 1 : usual->first;
}

/// Whether the file's writer put a space after every separator.
bool isPadded(const std::vector<Cells>& rows) {
    return std::ranges::count_if(rows,
                                 [](const Cells& row) { return row.size() > 1 && row[1].starts_with(' '); }) *
               2 >
           std::ssize(rows);
}

/// No column has such a name.
bool isSentence(const std::string& cell) {
    return looksLikeProse(cell) && std::ranges::count(trimmed(cell), ' ') >= 4;
}

std::vector<Cells> firstRows(const RowOpener& open) {
    std::vector<Cells> rows;
    const std::unique_ptr<RowSource> source = open();
    try {
        for (Cells row; rows.size() < sampledRecords && source->next(row);) {
            rows.push_back(row);
        }
    } catch (const InputError&) {
        return rows; // perhaps the wrong separator; with the right one, reading throws this again
    }
    return rows;
}

TableTop topOf(const RowOpener& open, const Evidence& evidence) {
    constexpr std::size_t mostTitleRows = 30;
    TableTop top{.sample = firstRows(open)};
    std::vector<Cells>& rows = top.sample;
    const auto hasImage = [&](const Cells& row) { return namesImage(row, evidence); };
    const std::size_t firstImageRow = std::ranges::find_if(rows, hasImage) - rows.begin();
    top.imageRows = std::ranges::count_if(rows, hasImage);

    std::optional<std::size_t> header;
    for (std::size_t index = 0; index < std::min(firstImageRow, mostTitleRows); ++index) {
        const std::size_t known = std::ranges::count_if(
            rows[index], [&](const std::string& cell) { return isKnownColumn(cell, evidence.source); });
        if (known > top.knownNames && (rows[index].size() > 1 || top.imageRows == 0)) {
            top.knownNames = known;
            header = index;
        }
    }
    std::size_t firstRow = firstImageRow;
    if (const std::size_t width = usualWidth(rows); !header && !rows.empty()) {
        if (top.imageRows == 0) {
            firstRow =
                1 + (std::ranges::find_if(rows, [&](const Cells& row) { return row.size() >= width; }) -
                     rows.begin());
        }
        if (firstRow > 0 && rows[firstRow - 1].size() >= width) {
            if (evidence.rules == Rules::Current && std::ranges::any_of(rows[firstRow - 1], isSentence)) {
                firstRow -= top.imageRows == 0 ? 1 : 0;
            } else {
                header = firstRow - 1;
            }
        }
    }
    top.width = header ? rows[*header].size() : 0;
    top.layout = {.titleRows = static_cast<std::int64_t>(header.value_or(firstRow)),
                  .header = header.has_value()};
    rows.erase(rows.begin(), rows.begin() + top.layout.titleRows + (header ? 1 : 0));
    if (!header) {
        top.width = usualWidth(rows);
        top.layout.columns = static_cast<std::int64_t>(top.width);
    }
    top.layout.padded = isPadded(rows);
    return top;
}

std::optional<Proposal> proposeTable(const RowOpener& open, const TableTop& top, Proposal draft,
                                     const Evidence& evidence) {
    draft.format = Format::Table;
    draft.part.grid = top.layout;
    GridLayout layout = top.layout;
    layout.restSeparator =
        draft.part.separator; // so that a row with an unquoted separator is in the sample too
    const std::unique_ptr<Records> records = gridRecords(open, layout, draft.file);
    return chooseFields(*records, std::move(draft), evidence);
}

} // namespace

std::optional<Proposal> proposeSheet(const RowOpener& rows, Proposal draft, const Evidence& evidence) {
    const TableTop top = topOf(rows, evidence);
    draft.part.container = Container::Xlsx;
    return top.sample.empty() ? std::nullopt : proposeTable(rows, top, std::move(draft), evidence);
}

std::optional<Proposal> proposeDelimited(const std::shared_ptr<const std::string>& text, Proposal draft,
                                         const Evidence& evidence) {
    TableTop top;
    for (const char separator : separators) {
        TableTop other = topOf(delimitedRows(text, separator, draft.file), evidence);
        other.separator = separator;
        if (separator == separators.front() || other.merit() > top.merit()) {
            top = std::move(other);
        }
    }
    const std::string extension = extensionOf(draft.file.string());
    const bool claimsToBeOne = extension == ".csv" || extension == ".tsv" || evidence.forScores ||
                               !evidence.source.imageColumn.empty() || !evidence.source.captionColumn.empty();
    const bool hasHeader = top.knownNames > 1 || (top.knownNames == 1 && top.layout.titleRows == 0);
    if (2 * top.imageRows <= top.sample.size() && !hasHeader && (!claimsToBeOne || top.width == 1)) {
        return std::nullopt;
    }
    if (top.width == 1 && text->find('\t') == std::string::npos) {
        top.separator = ','; // so that a spreadsheet's quotes around a lone column are understood
    }
    draft.part.container = Container::Delimited;
    draft.part.separator = top.separator;
    const RowOpener rows = delimitedRows(text, top.separator, draft.file);
    return proposeTable(rows, top, std::move(draft), evidence);
}

} // namespace crosscap
