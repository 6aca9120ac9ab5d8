#include "data/containers/json_file.h"

#include "support/json.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace crosscap {
namespace {

constexpr std::size_t deepestJson = 64;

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

/// `nameKey(name) == key` for an ASCII key, without allocating: this runs for every member of every record.
bool hasKey(std::string_view name, std::string_view key) {
    std::size_t matched = 0;
    for (const char letter : name) {
        if (static_cast<unsigned char>(letter) < 0x80 && std::isalnum(letter) == 0) {
            continue;
        }
        const char lower = letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
        if (matched == key.size() || lower != key[matched]) {
            return false;
        }
        ++matched;
    }
    return matched == key.size();
}

} // namespace

JsonFile::JsonFile(std::string text, fs::path file) : padded_(std::move(text)), file_(std::move(file)) {
    blankNonNumbers(padded_);
    const std::size_t size = padded_.size();
    padded_.append(simdjson::SIMDJSON_PADDING, ' ');
    text_ = {padded_.data(), size};
    if (parser_.allocate(0, deepestJson + 1) != simdjson::SUCCESS) {
        throw std::bad_alloc();
    }
    const std::string_view content = trimmed(text_);
    const std::size_t lineEnd = content.find('\n');
    if (lineEnd == std::string_view::npos ||
        tryParse(content.substr(0, lineEnd)).error() != simdjson::SUCCESS) {
        root_ = parse(text_);
    }
}

void JsonFile::forEachLine(const std::function<bool(JsonValue, std::size_t)>& visit) {
    std::string_view rest = text_;
    for (std::size_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (!trimmed(line).empty() && !visit(parse(line), number)) {
            return;
        }
    }
}

simdjson::simdjson_result<JsonValue> JsonFile::tryParse(std::string_view piece) {
    return parser_.parse(reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size(), false);
}

JsonValue JsonFile::parse(std::string_view piece) {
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

/// simdjson tells no position, so a slower parser that keeps nothing looks for it.
void JsonFile::explain(std::string_view piece, simdjson::error_code error) const {
    const std::size_t start = piece.data() - text_.data();
    const auto lineAt = [&](std::size_t offset) {
        return 1 + std::ranges::count(text_.substr(0, offset), '\n');
    };
    const auto discard = [&](std::size_t depth, Json::parse_event_t, const Json&) {
        if (depth > deepestJson) {
            throw InputError(file_, lineAt(start),
                             fmt::format("is nested more than {} levels deep", deepestJson));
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
    throw InputError(file_, lineAt(offset), fmt::format("is not valid JSON at column {}: {}", column, cause));
}

std::optional<JsonValue> member(JsonValue object, std::string_view key) {
    if (simdjson::dom::object members; object.get(members) == simdjson::SUCCESS) {
        for (const auto [name, value] : members) {
            if (hasKey(name, key)) {
                return value;
            }
        }
    }
    return std::nullopt;
}

std::string scalarText(std::optional<JsonValue> value) {
    if (value && value->is_int64()) {
        return std::to_string(value->get_int64().value_unsafe());
    }
    if (value && value->is_uint64()) {
        return std::to_string(value->get_uint64().value_unsafe());
    }
    if (value && value->is_double()) {
        // pandas turns a column of ids into floats once one is missing.
        const double number = value->get_double().value_unsafe();
        const bool whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
        return whole ? std::to_string(static_cast<std::int64_t>(number)) : "";
    }
    if (value && value->is_bool()) {
        return value->get_bool().value_unsafe() ? "true" : "false";
    }
    return std::string(value && value->is_string() ? value->get_string().value_unsafe() : "");
}

} // namespace crosscap
