#include "support/json.h"

#include "support/text_file.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

/// Copying and printing a value recurse, so unbounded nesting would overflow the stack.
void checkNesting(std::string_view text, const fs::path& file) {
    constexpr int deepest = 64;
    int depth = 0;
    bool inString = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char letter = text[index];
        if (inString) {
            index += letter == '\\' ? 1 : 0;
            inString = letter != '"';
        } else if (letter == '"') {
            inString = true;
        } else if ((letter == '[' || letter == '{') && ++depth > deepest) {
            throw InputError(file, fmt::format("is nested more than {} levels deep", deepest));
        } else if (letter == ']' || letter == '}') {
            --depth;
        }
    }
}

} // namespace

Json parseJson(std::string_view text, const Json::parser_callback_t& keep) {
    return Json::parse(text, keep);
}

std::optional<Json> tryParseJson(std::string_view text, const Json::parser_callback_t& keep) {
    Json parsed = Json::parse(text, keep, false);
    return parsed.is_discarded() ? std::nullopt : std::optional<Json>(std::in_place, std::move(parsed));
}

Json readJsonFile(const fs::path& file) {
    return parseJsonText(readTextFile(file), file);
}

Json parseJsonText(std::string_view text, const fs::path& file) {
    checkNesting(text, file);
    try {
        return parseJson(text);
    } catch (const Json::exception& error) {
        const std::string message = error.what();
        throw InputError(file, "is not valid JSON:" + message.substr(message.find(']') + 1));
    }
}

std::string toJsonText(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void requireSetting(const Json& config, const std::string& owner, const std::string& key,
                    const Json& supported) {
    if (config.contains(key) && config[key] != supported) {
        throw InputError(fmt::format("{} has {} = {}, and only {} is supported", owner, key,
                                     toJsonText(config[key]), toJsonText(supported)));
    }
}

void checkFormatVersion(const fs::path& file, std::int64_t found, int newest) {
    if (found > newest) {
        throw NewerFormat(file,
                          fmt::format("has format version {}, but this Crosscap reads up to version {}; "
                                      "update Crosscap to open it",
                                      found, newest));
    }
}

void writeVersionedJson(const fs::path& file, int version, Json object) {
    object["format_version"] = version;
    writeFileAtomically(file, toJsonText(object, 1) + '\n');
}

} // namespace crosscap
