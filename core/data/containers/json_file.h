#pragma once

#include "support/files.h"

#include <simdjson.h>

#include <functional>
#include <optional>

namespace crosscap {

using JsonValue = simdjson::dom::element;

/// The text of a JSON or JSON Lines file. Python's NaN counts as an empty string.
class JsonFile {
public:
    /// Throws InputError with the line and column of a fault.
    JsonFile(std::string text, fs::path file);

    const fs::path& path() const { return file_; }
    /// Nothing for JSON Lines.
    std::optional<JsonValue> root() const { return root_; }
    /// Of JSON Lines: each value with its line, until `visit` returns false. A value lives for that call.
    void forEachLine(const std::function<bool(JsonValue, std::size_t)>& visit);

private:
    simdjson::simdjson_result<JsonValue> tryParse(std::string_view piece);
    JsonValue parse(std::string_view piece);
    [[noreturn]] void explain(std::string_view piece, simdjson::error_code error) const;

    std::string padded_;
    std::string_view text_;
    fs::path file_;
    simdjson::dom::parser parser_;
    std::optional<JsonValue> root_;
};

/// The member of an object whose name, without case and punctuation, is `key`. Nothing for other values.
std::optional<JsonValue> member(JsonValue object, std::string_view key);

/// A string, a whole number in digits, or true or false. Empty for anything else.
std::string scalarText(std::optional<JsonValue> value);

} // namespace crosscap
