#include "data/reading/columns.h"
#include "data/reading/names.h"
#include "data/reading/readers.h"
#include "support/json.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

constexpr std::string_view separators = "\t|;,";

/// Splits text into rows as spreadsheets write them, and as scripts that know nothing of quoting do.
class RowReader {
public:
    RowReader(std::string_view text, char separator, fs::path file)
        : text_(text), separator_(separator), file_(std::move(file)) {}

    /// The next row that is not blank, without its empty last cells. False at the end.
    bool next(Cells& row) {
        row.clear();
        while (row.empty() && at_ < text_.size()) {
            rowLine_ = line_;
            do {
                row.push_back(cell());
                if (row.size() > mostColumns) {
                    throw InputError(file_, rowLine_, fmt::format("has more than {} columns", mostColumns));
                }
                ++at_;
            } while (at_ <= text_.size() && text_[at_ - 1] == separator_);
            ++line_;
            while (!row.empty() && trimmed(row.back()).empty()) {
                row.pop_back();
            }
        }
        return !row.empty();
    }

    std::size_t line() const { return rowLine_; }

private:
    bool endsCell(std::size_t at) const {
        return at >= text_.size() || text_[at] == separator_ || text_[at] == '\n';
    }

    std::size_t pastSpaces(std::size_t at) const {
        return std::min(text_.find_first_not_of(' ', at), text_.size());
    }

    std::string cell() {
        // Kaggle's Flickr30k puts a space after each bar, and its quotes belong to the captions.
        const std::size_t start = separator_ == '|' ? at_ : pastSpaces(at_);
        if (start < text_.size() && text_[start] == '"') {
            if (std::optional<std::string> value = quoted(start + 1)) {
                return std::move(*value);
            }
        }
        const std::size_t begin = at_;
        while (!endsCell(at_)) {
            ++at_;
        }
        return std::string(text_.substr(begin, at_ - begin));
    }

    /// Nothing if the quote before `begin` is only the first character of the cell.
    std::optional<std::string> quoted(std::size_t begin) {
        std::size_t close = text_.find('"', begin);
        while (close != std::string_view::npos && text_.substr(close).starts_with("\"\"")) {
            close = text_.find('"', close + 2);
        }
        const std::string_view inside = text_.substr(begin, close - begin);
        const std::size_t lineEnd = inside.find('\n');
        if (close == std::string_view::npos || !endsCell(pastSpaces(close + 1)) ||
            (lineEnd != std::string_view::npos && holdsRows(inside.substr(lineEnd)))) {
            if ((close == std::string_view::npos || lineEnd != std::string_view::npos) &&
                (separator_ == ',' || separator_ == ';')) {
                throw InputError(file_, line_, "a quote opens here and is not closed");
            }
            return std::nullopt;
        }
        line_ += std::ranges::count(inside, '\n');
        at_ = pastSpaces(close + 1);
        std::string value;
        for (std::size_t index = 0; index < inside.size(); index += inside[index] == '"' ? 2 : 1) {
            value += inside[index];
        }
        return value;
    }

    /// A stray quote must not swallow the rows up to the next one.
    bool holdsRows(std::string_view lines) const {
        return std::ranges::any_of(splitAt(lines, '\n'), [&](std::string_view line) {
            return line.find(separator_) != std::string_view::npos &&
                   std::ranges::any_of(splitAt(line, separator_), looksLikeImage);
        });
    }

    std::string_view text_;
    char separator_;
    fs::path file_;
    std::size_t at_ = 0;
    std::size_t line_ = 1;
    std::size_t rowLine_ = 1;
};

/// How the top of a file reads with one separator.
struct Layout {
    char separator = ',';
    std::size_t skippedRows = 0; ///< titles and the header
    Cells header;                ///< empty if there is none
    std::vector<Cells> sample;
    std::size_t knownNames = 0;
    std::size_t imageRows = 0;
    std::size_t width = 0;

    auto merit() const { return std::tuple(imageRows, knownNames, width > 1); }
};

bool namesImage(const Cells& row) {
    return row.size() > 1 && std::ranges::any_of(row, [](const std::string& cell) {
               return looksLikeImage(cell) && cell.find_first_of("\t|;") == std::string_view::npos;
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

Layout layoutWith(char separator, std::string_view text, const fs::path& file, const DataSource& source) {
    Layout layout{.separator = separator};
    std::vector<Cells>& rows = layout.sample;
    RowReader reader(text, separator, file);
    try {
        for (Cells row; rows.size() < sampledRows && reader.next(row);) {
            rows.push_back(row);
        }
    } catch (const InputError&) {
        // Perhaps the wrong separator. With the right one, reading the whole file throws this again.
        reader = RowReader("", separator, file);
    }
    const std::size_t firstImageRow = std::ranges::find_if(rows, namesImage) - rows.begin();
    layout.imageRows = std::ranges::count_if(rows, namesImage);

    constexpr std::size_t mostTitleRows = 30;
    std::optional<std::size_t> header;
    for (std::size_t index = 0; index < std::min(firstImageRow, mostTitleRows); ++index) {
        const std::size_t known = std::ranges::count_if(
            rows[index], [&](const std::string& cell) { return isKnownColumn(cell, source); });
        if (known > layout.knownNames && (rows[index].size() > 1 || layout.imageRows == 0)) {
            layout.knownNames = known;
            header = index;
        }
    }
    const std::size_t width = usualWidth(rows);
    if (!header && layout.imageRows == 0 && !rows.empty()) {
        const auto full = std::ranges::find_if(rows, [&](const Cells& row) { return row.size() >= width; });
        header = full - rows.begin();
    } else if (!header && firstImageRow > 0 && rows[firstImageRow - 1].size() >= width) {
        header = firstImageRow - 1;
    }
    layout.skippedRows = header ? *header + 1 : firstImageRow;
    if (header) {
        layout.header = rows[*header];
    }
    rows.erase(rows.begin(), rows.begin() + layout.skippedRows);
    layout.width = header ? layout.header.size() : usualWidth(rows);
    return layout;
}

/// Whether the file's writer put a space after every separator.
bool isPadded(const std::vector<Cells>& rows) {
    return std::ranges::count_if(rows,
                                 [](const Cells& row) { return row.size() > 1 && row[1].starts_with(' '); }) *
               2 >
           std::ssize(rows);
}

/// The strings of a list as Python prints it; nothing if `text` is not one.
std::optional<Cells> pythonList(std::string_view text) {
    Cells items;
    for (std::size_t at = 1; (at = text.find_first_not_of(", \n", at)) < text.size() - 1; ++at) {
        const char quote = text[at];
        if (quote != '\'' && quote != '"') {
            return std::nullopt;
        }
        std::string& item = items.emplace_back();
        for (++at; at < text.size() - 1 && text[at] != quote; ++at) {
            const bool escaped = text[at] == '\\';
            if (escaped) {
                ++at;
            }
            const char letter = text[at];
            item += escaped && letter == 'n' ? '\n' : escaped && letter == 't' ? '\t' : letter;
        }
        if (at >= text.size() - 1) {
            return std::nullopt;
        }
    }
    return items;
}

/// A cell holds one caption, or a list of them as pandas or the `datasets` library exports it.
void appendCell(const std::string& cell, Cells& captions) {
    const std::string_view text = trimmed(cell);
    std::optional<Cells> list;
    if (text.ends_with(']') && (text.starts_with("[\"") || text.starts_with("['"))) {
        const Json parsed = tryParseJson(text).value_or(Json());
        const bool isJson = parsed.is_array() && std::ranges::all_of(parsed, &Json::is_string);
        list = isJson ? parsed.get<Cells>() : pythonList(text);
    }
    if (list) {
        std::ranges::move(*list, std::back_inserter(captions));
    } else {
        captions.push_back(cell);
    }
}

/// Gives `row` a cell for each column. False if it has more, and they cannot be told apart.
bool fitRow(Cells& row, const Layout& layout, const Columns& columns, Annotations& table, std::size_t line) {
    const bool endsInCaption = columns.captions == std::vector{layout.width - 1};
    if (row.size() > layout.width) {
        if (!endsInCaption) {
            return false;
        }
        for (std::size_t extra = layout.width; extra < row.size(); ++extra) {
            row[layout.width - 1] += layout.separator + row[extra];
        }
        table.findings.note(table.file.filename().string() +
                            " has rows with more cells than columns; the extra ones were read as the rest of "
                            "the caption.");
    } else if (endsInCaption && row.size() == layout.width - 1 && columns.image != row.size() - 1) {
        // Kaggle's Flickr30k has a row with no separator between the caption's number and its text.
        const std::string cell(trimmed(row.back()));
        const std::size_t space = cell.find(' ');
        if (space != std::string_view::npos && parseInteger(cell.substr(0, space))) {
            row.back() = cell.substr(0, space);
            row.emplace_back(trimmed(cell.substr(space)));
            table.findings.note(table.place(line) + " lacks a separator before its caption, and was mended.");
        }
    }
    row.resize(layout.width);
    return true;
}

} // namespace

std::optional<Annotations> readTable(std::string_view text, const fs::path& file, const DataSource& source,
                                     bool required) {
    Layout layout = layoutWith(separators.front(), text, file, source);
    for (const char separator : separators.substr(1)) {
        if (Layout other = layoutWith(separator, text, file, source); other.merit() > layout.merit()) {
            layout = std::move(other);
        }
    }
    const std::string extension = extensionOf(file.string());
    const bool claimsToBeOne = extension == ".csv" || extension == ".tsv" || !source.imageColumn.empty() ||
                               !source.captionColumn.empty();
    const bool hasHeader = layout.knownNames > 1 || (layout.knownNames == 1 && layout.skippedRows == 1);
    if (layout.width == 0 || (2 * layout.imageRows <= layout.sample.size() && !hasHeader &&
                              (!claimsToBeOne || layout.width == 1))) {
        return std::nullopt;
    }
    if (layout.width == 1 && text.find('\t') == std::string_view::npos) {
        layout.separator = ','; // so that a spreadsheet's quotes around a lone column are understood
    }

    Annotations table(file, Format::Table);
    for (std::size_t column = 0; column < layout.width; ++column) {
        const std::string_view name = layout.header.empty() ? "" : trimmed(layout.header[column]);
        table.columns.push_back(name.empty() ? std::to_string(column + 1) : std::string(name));
    }
    RowReader reader(text, layout.separator, file);
    Cells row;
    for (std::size_t skipped = 0; skipped < layout.skippedRows; ++skipped) {
        reader.next(row);
    }
    if (layout.sample.empty()) {
        reader.next(row); // throws if it was a broken first row that left the sample empty
    }
    const std::optional<Columns> columns = chooseColumns(table, layout.sample, source, required);
    if (!columns) {
        return std::nullopt;
    }

    const bool padded = isPadded(layout.sample);
    const bool namesFiles = columns->image && 2 * layout.imageRows > layout.sample.size();
    for (Cells captions; reader.next(row);) {
        if (row == layout.header) {
            continue; // files that were joined end to end
        }
        if (!fitRow(row, layout, *columns, table, reader.line())) {
            table.findings.skip("rows with more cells than columns", table.place(reader.line()));
            continue;
        }
        // Totals, units and rulers have something in the image column, but no file name.
        if (namesFiles && row[*columns->image].find('.') == std::string_view::npos) {
            table.findings.skip("rows that name no image", table.place(reader.line()));
            continue;
        }
        captions.clear();
        for (const std::size_t column : columns->captions) {
            row[column].erase(0, padded ? row[column].find_first_not_of(' ') : 0);
            appendCell(row[column], captions);
        }
        addRow(table, *columns, row, captions, reader.line());
    }
    return table;
}

} // namespace crosscap
