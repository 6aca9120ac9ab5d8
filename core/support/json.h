#pragma once

#include "support/error.h"
#include "support/files.h"

#include <nlohmann/json.hpp>

#include <string>

namespace crosscap {

using Json = nlohmann::json;

/// Throws InputError with the file and the position of the fault.
Json readJsonFile(const fs::path& file);

/// The same for text in memory. `file` goes into error messages.
Json parseJsonText(std::string_view text, const fs::path& file);

/// Json::parse, which is slow to compile, so that only one file does. Throws Json::exception.
Json parseJson(std::string_view text, const Json::parser_callback_t& keep = nullptr);

/// Nothing for text that is not JSON.
std::optional<Json> tryParseJson(std::string_view text, const Json::parser_callback_t& keep = nullptr);

/// Never throws on file names that are not UTF-8. Without `indent`, one line.
std::string toJsonText(const Json& value, int indent = -1);

/// Throws InputError, which names `owner`, if `config` sets `key` to anything but `supported`.
void requireSetting(const Json& config, const std::string& owner, const std::string& key,
                    const Json& supported);

/// A file of a later Crosscap. Unlike a damaged one, it must never be replaced.
class NewerFormat : public InputError {
public:
    using InputError::InputError;
};

/// Throws NewerFormat if `found` is above the newest version of a stored format that this program reads.
void checkFormatVersion(const fs::path& file, std::int64_t found, int newest);

/// Writes `object` atomically, with its "format_version".
void writeVersionedJson(const fs::path& file, int version, Json object);

/// Returns `read(object)` for such a file. A missing or mistyped key becomes an InputError that names it.
template <class Reader>
auto readVersionedJson(const fs::path& file, int newest, const Reader& read) {
    const Json object = readJsonFile(file);
    try {
        checkFormatVersion(file, object.at("format_version").get<std::int64_t>(), newest);
        return read(object);
    } catch (const Json::exception& error) {
        throw InputError(file, std::string("is damaged: ") + error.what());
    }
}

/// For what can be made again: nothing if the file is absent or damaged. A newer one is still refused.
template <class Reader>
auto readDerivedJson(const fs::path& file, int newest, const Reader& read)
    -> std::optional<decltype(read(Json()))> {
    try {
        return readVersionedJson(file, newest, read);
    } catch (const NewerFormat&) {
        throw;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace crosscap
