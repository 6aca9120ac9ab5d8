#include "support/text_file.h"

#include "support/error.h"

#include <fmt/core.h>
#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <memory>

namespace crosscap {
namespace {

[[noreturn]] void refuseText(std::string_view textBefore, const std::string& encoding, const fs::path& file) {
    throw WrongEncoding(file, 1 + std::ranges::count(textBefore, '\n'),
                        fmt::format("is not {} text. Save the file as UTF-8, or name its encoding, as in "
                                    "--encoding windows-1252, gbk or shift_jis",
                                    encoding));
}

std::string convertToUtf8(std::string& bytes, const std::string& encoding, const fs::path& file) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw InputError(fmt::format("there is no encoding '{}'; `iconv --list` names them", encoding));
    }
    const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
    std::string text(bytes.size() * 3, '\0');
    char* input = bytes.data();
    char* output = text.data();
    std::size_t inputLeft = bytes.size();
    std::size_t outputLeft = text.size();
    const bool whole =
        iconv(opened, &input, &inputLeft, &output, &outputLeft) != static_cast<std::size_t>(-1) &&
        iconv(opened, nullptr, nullptr, &output, &outputLeft) != static_cast<std::size_t>(-1);
    text.resize(text.size() - outputLeft);
    if (!whole) {
        refuseText(text, encoding, file);
    }
    return text;
}

/// Empty without a byte order mark.
std::string markedEncoding(std::string_view bytes) {
    using namespace std::string_view_literals;
    for (const auto& [mark, name] : {std::pair{"\xEF\xBB\xBF"sv, "UTF-8"},
                                     {"\xFF\xFE\0\0"sv, "UTF-32LE"},
                                     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                     {"\xFF\xFE"sv, "UTF-16LE"},
                                     {"\xFE\xFF"sv, "UTF-16BE"}}) {
        if (bytes.starts_with(mark)) {
            return name;
        }
    }
    return "";
}

void unifyLineEnds(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) {
        return;
    }
    for (std::size_t index = kept; index < text.size(); ++index) {
        if (text[index] != '\r') {
            text[kept++] = text[index];
        } else if (text[index + 1] != '\n') {
            text[kept++] = '\n';
        }
    }
    text.resize(kept);
}

} // namespace

std::string releaseEncodingOf(std::string_view bytes) {
    if (!markedEncoding(bytes).empty()) {
        return "";
    }
    if (bytes.size() > 1 && (bytes[0] == 0) != (bytes[1] == 0)) {
        return bytes[0] == 0 ? "utf-16be" : "utf-16le";
    }
    return simdjson::validate_utf8(bytes) ? "" : "windows-1252";
}

std::string decodeText(std::string bytes, const fs::path& file, const std::string& encoding) {
    std::string name = markedEncoding(bytes);
    if (name.empty()) {
        name = encoding == releaseEncoding ? releaseEncodingOf(bytes) : encoding;
    }
    // UTF-16 without its mark is often valid UTF-8, in which every other byte is zero.
    if (name.empty() && std::string_view(bytes).substr(0, 2).find('\0') != std::string_view::npos) {
        refuseText("", "UTF-8", file);
    }
    if ((!name.empty() && name != "UTF-8") || !simdjson::validate_utf8(bytes)) {
        bytes = convertToUtf8(bytes, name.empty() ? "UTF-8" : name, file);
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        bytes.erase(0, 3);
    }
    unifyLineEnds(bytes);
    return bytes;
}

std::string readTextFile(const fs::path& file, const std::string& encoding, std::uintmax_t maxBytes) {
    return decodeText(readFile(file, maxBytes), file, encoding);
}

} // namespace crosscap
