#pragma once

#include "support/files.h"

#include <string>

namespace crosscap {

/// A file's bytes are not text in the encoding that was expected.
class WrongEncoding : public InputError {
public:
    using InputError::InputError;
};

/// A text file as UTF-8, with LF line ends and no byte order mark. It is in the encoding that its mark
/// states, or else in `encoding`, which is a name of iconv's or empty for UTF-8. Throws WrongEncoding with
/// the line.
std::string readTextFile(const fs::path& file, const std::string& encoding = "",
                         std::uintmax_t maxBytes = defaultFileLimit);

/// The same for bytes in memory. `file` goes into error messages.
std::string decodeText(std::string bytes, const fs::path& file, const std::string& encoding = "");

/// As `encoding`, for what was stored with release 0.1: whatever releaseEncodingOf gives for each file.
inline constexpr const char* releaseEncoding = "release-0.1";

/// The encoding in which release 0.1 read these bytes; empty for UTF-8.
std::string releaseEncodingOf(std::string_view bytes);

} // namespace crosscap
