#include "data/features/formats.h"
#include "support/json.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <memory>

namespace crosscap {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Python 3 writes bytes as b'...'.
std::string_view bare(std::string_view field) {
    field = trimmed(field);
    return field.starts_with("b'") && field.size() > 2 ? field.substr(2, field.size() - 3) : field;
}

std::optional<std::string> fromBase64(std::string_view text) {
    static const auto digits = [] {
        std::array<int, 256> table{};
        for (std::size_t letter = 0; letter < table.size(); ++letter) {
            table[letter] = static_cast<int>(alphabet.find(static_cast<char>(letter)));
        }
        return table;
    }();
    text = text.substr(0, text.find_last_not_of('=') + 1);
    std::string bytes(text.size() * 3 / 4, '\0');
    unsigned bits = 0;
    unsigned held = 0;
    std::size_t written = 0;
    for (const unsigned char letter : text) {
        if (digits[letter] < 0) {
            return std::nullopt;
        }
        bits = bits << 6U | digits[letter];
        if (held += 6; held >= 8) {
            held -= 8;
            bytes[written++] = static_cast<char>(bits >> held);
        }
    }
    return bytes;
}

/// Of Oscar's and VinVL's rows: an id, a tab, and JSON with num_boxes and features.
bool isOscarRow(const std::vector<std::string_view>& fields) {
    return fields.size() == 2 && fields.back().starts_with('{') &&
           fields.back().find("\"num_boxes\"") != none;
}

/// image_id, two sizes, then num_boxes, boxes and features last. LXMERT's files have four more between.
Matrix parseRow(std::string_view row, const fs::path& file, std::size_t line) {
    if (row.size() > 6 * mostValuesPerImage) {
        throw InputError(file, line, fmt::format("has more values than the limit of {}", mostValuesPerImage));
    }
    const std::vector<std::string_view> fields = splitAt(trimmed(row), '\t');
    std::int64_t count = fields.size() < 6 ? 0 : parseInteger(fields[fields.size() - 3]).value_or(0);
    std::string_view encoded = bare(fields.back());
    const Json oscar = isOscarRow(fields) ? tryParseJson(fields.back(), [](int depth, Json::parse_event_t,
                                                                           const Json&) { return depth < 2; })
                                                .value_or(Json())
                                          : Json();
    if (oscar.contains("num_boxes") && oscar["num_boxes"].is_number_integer() && oscar.contains("features") &&
        oscar["features"].is_string()) {
        count = oscar["num_boxes"].get<std::int64_t>();
        encoded = oscar["features"].get_ref<const std::string&>();
    }
    if (count <= 0) {
        throw InputError(file, line,
                         "is not a row of image_id, image_w, image_h, num_boxes, boxes and features");
    }
    const std::optional<std::string> bytes = fromBase64(encoded);
    const std::size_t values = bytes ? bytes->size() / sizeof(float) : 0;
    if (values == 0 || bytes->size() % sizeof(float) != 0 || values % count != 0) {
        throw InputError(file, line,
                         fmt::format("is damaged: its features are not {} regions in base64", count));
    }
    Matrix regions(count, values / count);
    std::memcpy(regions.values.data(), bytes->data(), bytes->size());
    return regions;
}

/// Where the row at `begin` ends. The published files have 45 GB, so this jumps over the features, whose
/// length follows from the row's first fields, and searches only if no line ends there.
std::size_t rowEnd(std::string_view bytes, std::size_t begin, std::size_t width) {
    const std::vector<std::string_view> head = splitAt(bytes.substr(begin, 4096), '\t');
    const auto count = head.size() >= 6 && !head[1].starts_with('{') ? parseInteger(head[3]) : std::nullopt;
    if (count && *count > 0 && *count < 4096 && width > 0) {
        const std::size_t jump =
            (head[5].data() - bytes.data()) + (*count * width * sizeof(float) + 2) / 3 * 4;
        const std::string_view landing = bytes.substr(std::min(jump, bytes.size()), 5);
        if (const std::size_t end = landing.find('\n'); end != none) {
            return jump + end;
        }
    }
    return std::min(bytes.find('\n', begin), bytes.size());
}

std::size_t firstRow(std::string_view bytes) {
    const std::size_t start = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    return bytes.substr(start).starts_with("image_id\t") ? bytes.substr(0, 4096).find('\n') + 1 : start;
}

} // namespace

bool isBottomUpTsv(const fs::path& file) {
    if (std::error_code absent;
        lowerAscii(file.filename().string()).find(".tsv") == none || !fs::is_regular_file(file, absent)) {
        return false;
    }
    const MappedFile mapped(file);
    const std::string_view head = mapped.bytes().substr(firstRow(mapped.bytes()), std::size_t{64} << 10U);
    const std::vector<std::string_view> fields = splitAt(head.substr(0, head.find('\n')), '\t');
    if (isOscarRow(fields)) {
        return true;
    }
    if (fields.size() < 6 || !parseInteger(fields[1]) || !parseInteger(fields[2])) {
        return false;
    }
    const std::string_view boxes = bare(fields[fields.size() - 2]);
    return parseInteger(fields[fields.size() - 3]) && boxes.size() >= 22 && fromBase64(boxes);
}

std::vector<FeatureRecord> bottomUpRecords(const fs::path& file, std::vector<std::string>& warnings,
                                           const Job& job) {
    const auto opened = std::make_shared<const std::pair<fs::path, MappedFile>>(file, file);
    const std::string_view bytes = opened->second.bytes();
    std::vector<FeatureRecord> records;
    std::size_t width = 0;
    std::size_t line = firstRow(bytes) > 3 ? 2 : 1;
    for (std::size_t begin = firstRow(bytes); begin < bytes.size(); ++line) {
        job.advance("Indexing features", static_cast<std::int64_t>(begin), std::ssize(bytes));
        const std::string_view row = bytes.substr(begin, rowEnd(bytes, begin, width) - begin);
        begin += row.size() + 1;
        if (trimmed(row).empty()) {
            continue;
        }
        const auto read = [opened, row, line] { return parseRow(row, opened->first, line); };
        if (width == 0) {
            width = read().columns;
        } else if (begin > bytes.size()) { // no line end: an interrupted download, perhaps
            try {
                if (read().columns != width) {
                    throw InputError(file, line, "is cut short");
                }
            } catch (const InputError& error) {
                warnings.push_back(std::string("Skipped a last row of features: ") + error.what());
                break;
            }
        }
        records.push_back({std::string(trimmed(row.substr(0, row.find('\t')))), read});
    }
    return records;
}

} // namespace crosscap
