#include "data/reading/columns.h"
#include "data/reading/json_formats.h"
#include "data/reading/names.h"
#include "data/reading/readers.h"
#include "support/json.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace crosscap {
namespace {

constexpr std::size_t deepest = 64;

/// Parses pieces of one text, which has simdjson's padding after its end.
class Parser {
public:
    Parser(std::string_view text, fs::path file) : text_(text), file_(std::move(file)) {
        if (parser_.allocate(0, deepest + 1) != simdjson::SUCCESS) {
            throw std::bad_alloc();
        }
    }

    bool accepts(std::string_view piece) { return tryParse(piece).error() == simdjson::SUCCESS; }

    /// The value lives until the next call.
    JsonValue parse(std::string_view piece) {
        JsonValue value;
        const simdjson::error_code error = tryParse(piece).get(value);
        if (error == simdjson::MEMALLOC) {
            throw std::bad_alloc();
        }
        if (error != simdjson::SUCCESS) {
            explain(piece, error);
        }
        return value;
    }

private:
    simdjson::simdjson_result<JsonValue> tryParse(std::string_view piece) {
        return parser_.parse(reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size(), false);
    }

    /// simdjson tells no position, so a slower parser that keeps nothing looks for it.
    [[noreturn]] void explain(std::string_view piece, simdjson::error_code error) const {
        const std::size_t start = piece.data() - text_.data();
        const auto lineAt = [&](std::size_t offset) {
            return 1 + std::ranges::count(text_.substr(0, offset), '\n');
        };
        const auto discard = [&](std::size_t depth, Json::parse_event_t, const Json&) {
            if (depth > deepest) {
                throw InputError(file_, lineAt(start),
                                 fmt::format("is nested more than {} levels deep", deepest));
            }
            return false;
        };
        std::string cause = simdjson::error_message(error);
        std::size_t offset = start;
        try {
            std::ignore = parseJson(piece, discard);
        } catch (const Json::parse_error& fault) {
            offset += std::min(fault.byte - 1, piece.size());
            cause = fault.what();
            cause.erase(0, cause.find(": ") + 2);
            cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200));
        } catch (const Json::exception& fault) {
            cause = std::string(fault.what()).substr(0, 200);
        }
        const std::size_t column = offset - (text_.substr(0, offset).rfind('\n') + 1) + 1;
        throw InputError(file_, lineAt(offset),
                         fmt::format("is not valid JSON at column {}: {}", column, cause));
    }

    std::string_view text_;
    fs::path file_;
    simdjson::dom::parser parser_;
};

/// Python writes a missing number as NaN, which is not JSON. Each becomes an empty string of the same length.
void blankNonNumbers(std::string& text) {
    if (text.find("NaN") == std::string::npos && text.find("Infinity") == std::string::npos) {
        return;
    }
    bool inString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"' || inString) {
            inString = inString != (text[at] == '"');
            at += text[at] == '\\' ? 1 : 0;
            continue;
        }
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (std::string_view(text).substr(at).starts_with(word)) {
                text.replace(at, word.size(), fmt::format("{:<{}}", "\"\"", word.size()));
                at += word.size() - 1;
                break;
            }
        }
    }
}

/// The captions in a value: a string, a record of one, or a list of either.
void appendCaptions(JsonValue value, Cells& captions) {
    if (simdjson::dom::array list; value.get(list) == simdjson::SUCCESS) {
        for (const JsonValue element : list) {
            appendCaptions(element, captions);
        }
    } else if (value.is_string()) {
        captions.emplace_back(stringOf(value));
    } else {
        for (const std::string_view key : {"raw", "caption", "captions", "text"}) {
            if (const std::optional<JsonValue> inner = member(value, key)) {
                appendCaptions(*inner, captions);
                return;
            }
        }
    }
}

/// What stands for a value when it is taken as a cell of a table.
std::string cellOf(JsonValue value) {
    if (!value.is_array() && !value.is_object()) {
        return scalarText(value);
    }
    Cells captions;
    appendCaptions(value, captions);
    return captions.empty() ? scalarText(member(value, "path")) : captions.front();
}

/// Calls a visitor with each record and its number, until that returns false.
using Records = std::function<void(const std::function<bool(JsonValue, std::size_t)>&)>;

std::optional<Annotations> readRecords(const Records& records, std::string_view unit, const fs::path& file,
                                       const DataSource& source, bool required) {
    Annotations table(file, Format::JsonRecords);
    std::unordered_map<std::string, std::size_t> columnOf;
    const auto visitMembers = [](JsonValue record, const auto& visit) {
        if (simdjson::dom::object members; record.get(members) == simdjson::SUCCESS) {
            for (const auto [name, value] : members) {
                visit(name, value);
            }
        }
    };
    std::vector<Cells> sample;
    records([&](JsonValue record, std::size_t) {
        Cells& row = sample.emplace_back();
        visitMembers(record, [&](std::string_view name, JsonValue value) {
            const auto [column, added] = columnOf.try_emplace(nameKey(name), columnOf.size());
            if (added) {
                table.columns.emplace_back(name);
            }
            if (columnOf.size() > mostColumns) {
                throw InputError(file, fmt::format("has more than {} different keys", mostColumns));
            }
            row.resize(columnOf.size());
            row[column->second] = cellOf(value);
        });
        return sample.size() < sampledRows;
    });
    if (table.columns.empty()) {
        return std::nullopt;
    }
    const std::optional<Columns> columns = chooseColumns(table, sample, source, required);
    if (!columns) {
        return std::nullopt;
    }
    records([&](JsonValue record, std::size_t number) {
        Cells row(table.columns.size());
        Cells captions;
        visitMembers(record, [&](std::string_view name, JsonValue value) {
            const auto column = columnOf.find(nameKey(name));
            if (column != columnOf.end() && std::ranges::count(columns->captions, column->second) > 0) {
                appendCaptions(value, captions);
            } else if (column != columnOf.end()) {
                row[column->second] = cellOf(value);
            }
        });
        addRow(table, *columns, row, captions, number, unit);
        return true;
    });
    return table;
}

std::optional<Annotations> readList(simdjson::dom::array list, const fs::path& file, const DataSource& source,
                                    bool required) {
    if (list.begin() != list.end() && looksLikeProse(stringOf(*list.begin()))) {
        Annotations sentences(file, Format::Sentences);
        for (const JsonValue element : list) {
            sentences.addSentence(stringOf(element), sentences.sentences.size() + 1);
        }
        return sentences;
    }
    const Records records = [&](const auto& visit) {
        std::size_t number = 0;
        for (auto element = list.begin(); element != list.end() && visit(*element, ++number);) {
            ++element;
        }
    };
    return readRecords(records, "record", file, source, required);
}

/// {"a.jpg": captions, ...} or {"train": ids, ...}.
std::optional<Annotations> readKeyed(simdjson::dom::object object, const fs::path& file) {
    Annotations byImage(file, Format::JsonRecords);
    Annotations bySplit(file, Format::SplitOnly);
    for (const auto [name, value] : object) {
        Cells captions;
        if (simdjson::dom::array list; splitCalled(name) && value.get(list) == simdjson::SUCCESS) {
            for (const JsonValue element : list) {
                if (const std::string image = scalarText(element); !image.empty()) {
                    bySplit.setSplit(bySplit.entryFor(image), name);
                }
            }
        } else if (looksLikeImage(name) || (value.is_array() && looksLikeProse(cellOf(value)) &&
                                            name.find_first_of("0123456789") != std::string_view::npos)) {
            appendCaptions(value, captions);
        }
        for (const std::string& caption : captions) {
            byImage.addCaption(byImage.entryFor(name), caption);
        }
    }
    if (byImage.hasCaptions()) {
        return byImage;
    }
    return bySplit.entries.empty() ? std::nullopt : std::optional(std::move(bySplit));
}

std::optional<Annotations> readDocument(JsonValue root, const fs::path& file, const DataSource& source,
                                        bool required) {
    if (simdjson::dom::array list; root.get(list) == simdjson::SUCCESS) {
        return readList(list, file, source, required);
    }
    simdjson::dom::object object;
    if (root.get(object) != simdjson::SUCCESS) {
        return std::nullopt;
    }
    std::optional<Annotations> found = readCoco(root, file, source.keepFlagged);
    if (!found) {
        found = readKarpathy(root, file);
    }
    if (!found) {
        found = readKeyed(object, file);
    }
    if (found) {
        return found;
    }
    for (const std::string_view key : {"annotations", "data", "records", "rows", "items"}) {
        const std::optional<JsonValue> inner = member(root, key);
        if (simdjson::dom::array list; inner && inner->get(list) == simdjson::SUCCESS) {
            return readList(list, file, source, required);
        }
    }
    // JSON Lines with one line.
    return readRecords([&](const auto& visit) { visit(root, 1); }, "line", file, source, false);
}

} // namespace

std::optional<Annotations> readJson(std::string text, const fs::path& file, const DataSource& source,
                                    bool required) {
    blankNonNumbers(text);
    const std::size_t size = text.size();
    text.append(simdjson::SIMDJSON_PADDING, ' ');
    const std::string_view whole(text.data(), size);
    Parser parser(whole, file);
    const std::string_view content = trimmed(whole);
    const std::size_t lineEnd = content.find('\n');
    if (lineEnd == std::string_view::npos || !parser.accepts(content.substr(0, lineEnd))) {
        return readDocument(parser.parse(whole), file, source, required);
    }
    const Records lines = [&](const auto& visit) {
        std::size_t number = 0;
        for (const std::string_view line : splitAt(whole, '\n')) {
            ++number;
            if (!trimmed(line).empty() && !visit(parser.parse(line), number)) {
                return;
            }
        }
    };
    return readRecords(lines, "line", file, source, required);
}

} // namespace crosscap
