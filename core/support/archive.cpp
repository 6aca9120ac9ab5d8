#include "support/archive.h"

#include "support/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace crosscap {
namespace {

class ArchiveReader {
public:
    ArchiveReader(std::string_view bytes, int (*supportFormat)(archive*), fs::path file)
        : handle_(archive_read_new(), archive_read_free), file_(std::move(file)) {
        supportFormat(handle_.get());
        check(archive_read_open_memory(handle_.get(), bytes.data(), bytes.size()));
    }

    /// Null after the last.
    archive_entry* next() {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(handle_.get(), &entry);
        check(status);
        return status == ARCHIVE_EOF ? nullptr : entry;
    }

    /// In the archive's bytes, of the data of the entry that next() gave.
    std::size_t position() const { return archive_filter_bytes(handle_.get(), 0); }

    /// Empty at the end of that entry.
    std::string_view piece() {
        const la_ssize_t size = archive_read_data(handle_.get(), buffer_.data(), buffer_.size());
        check(size < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
        return {buffer_.data(), static_cast<std::size_t>(size)};
    }

private:
    void check(int status) const {
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY) {
            const char* cause = archive_error_string(handle_.get());
            throw InputError(
                file_, fmt::format("is not a sound archive: {}", cause != nullptr ? cause : "it is damaged"));
        }
    }

    std::unique_ptr<archive, decltype(&archive_read_free)> handle_;
    fs::path file_;
    std::array<char, 65536> buffer_{};
};

std::string memberName(archive_entry* entry) {
    const char* name = archive_entry_pathname(entry);
    name = name != nullptr ? name : archive_entry_pathname_utf8(entry);
    return fs::path(name != nullptr ? name : "").lexically_normal();
}

} // namespace

std::size_t unzippedLimit(const fs::path& file) {
    constexpr std::size_t mostGrowth = 200;
    return std::clamp<std::size_t>(mostGrowth * fs::file_size(file), 16U << 20U, 1U << 30U);
}

std::map<std::string, std::string> unzip(const fs::path& file, std::size_t limit,
                                         const std::function<bool(std::string_view)>& wanted) {
    const MappedFile mapped(file);
    ArchiveReader reader(mapped.bytes(), archive_read_support_format_zip_seekable, file);
    std::map<std::string, std::string> members;
    std::size_t total = 0;
    while (archive_entry* entry = reader.next()) {
        const std::string name = memberName(entry);
        for (std::string_view piece; wanted(name) && !(piece = reader.piece()).empty();) {
            total += piece.size();
            if (total > limit) {
                throw InputError(
                    file,
                    fmt::format("unpacks to more than {} bytes, the limit for a file of its size", limit));
            }
            members[name] += piece;
        }
    }
    return members;
}

TarFile::TarFile(const fs::path& file) : mapped_(file) {
    const std::string_view bytes = mapped_.bytes();
    ArchiveReader reader(bytes, archive_read_support_format_tar, file);
    while (archive_entry* entry = reader.next()) {
        const std::string name = memberName(entry);
        const auto size = static_cast<std::size_t>(archive_entry_size(entry));
        const bool inside = !name.empty() && !name.starts_with('/') && !name.starts_with("../");
        if (inside && archive_entry_filetype(entry) == AE_IFREG && archive_entry_sparse_count(entry) == 0) {
            members_[name] = bytes.substr(std::min(reader.position(), bytes.size()), size);
        }
    }
}

std::shared_ptr<const TarFile> TarFile::open(const fs::path& file) {
    struct Indexed {
        std::pair<std::uintmax_t, fs::file_time_type> state;
        std::shared_ptr<const TarFile> archive;
    };
    static std::mutex mutex;
    static std::map<fs::path, Indexed> known;
    std::error_code reportedOnOpening;
    const std::pair state(fs::file_size(file, reportedOnOpening),
                          fs::last_write_time(file, reportedOnOpening));
    const std::scoped_lock lock(mutex);
    Indexed& indexed = known[file];
    if (!indexed.archive || indexed.state != state) {
        indexed = {state, std::make_shared<const TarFile>(file)};
    }
    return indexed.archive;
}

std::string archiveVersion() {
    return archive_version_string();
}

} // namespace crosscap
