#pragma once

#include "support/files.h"

#include <map>
#include <memory>

namespace crosscap {

/// The most bytes that a zip file of this size may stand for.
std::size_t unzippedLimit(const fs::path& file);

/// The members of a zip file for which `wanted` holds. Throws InputError for a damaged file, and for one that
/// unpacks to more than `limit` bytes.
std::map<std::string, std::string> unzip(const fs::path& file, std::size_t limit,
                                         const std::function<bool(std::string_view)>& wanted);

/// A tar file that is not compressed, whose members are read where they lie. Nothing is ever unpacked.
class TarFile {
public:
    /// Shares the index of a file that has not changed.
    static std::shared_ptr<const TarFile> open(const fs::path& file);

    explicit TarFile(const fs::path& file);

    /// Its regular files, without those whose names lead out of the archive.
    const std::map<std::string, std::string_view>& members() const { return members_; }

private:
    MappedFile mapped_;
    std::map<std::string, std::string_view> members_;
};

/// Of the library that reads both.
std::string archiveVersion();

} // namespace crosscap
