#pragma once

#include "support/job.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

namespace fs = std::filesystem;

inline constexpr std::uintmax_t defaultFileLimit = std::uintmax_t{2} << 30U;

/// The bytes of a regular file. Throws InputError if it cannot be read or, before allocating, is too large.
std::string readFile(const fs::path& file, std::uintmax_t maxBytes = defaultFileLimit);

/// Readers see the old file or the new one, never a part. Creates missing folders.
void writeFileAtomically(const fs::path& file, std::string_view bytes);

/// Where a file that the user named is written: a link stays, and its target changes. Crosscap's own files
/// do not go through this, since a workspace from elsewhere could link them to anything. Throws InputError if
/// the file is write-protected.
fs::path savingPlace(fs::path file);

/// `$XDG_CACHE_HOME/crosscap`, for what all workspaces share. It may not exist yet.
fs::path userCacheFolder();

/// `$XDG_CONFIG_HOME/crosscap`. It may not exist yet.
fs::path userConfigFolder();

/// The names of those in `parent` that have this file and are not hidden, in order.
std::vector<std::string> foldersHolding(const fs::path& parent, const fs::path& file);

/// Throws InputError unless `name` can be one file name. `kind` ("run", "domain") goes into the message.
void checkName(std::string_view kind, const std::string& name);

/// Changes whenever the file does. It takes in the time of the last status change, which, unlike the
/// modification time, no program can set back. Nothing for a file that is absent, or so new that it could
/// change again within the tick of its time stamp.
std::optional<std::string> fileStamp(const fs::path& file);

/// The time of that status change, in seconds and nanoseconds.
std::pair<std::int64_t, std::int64_t> lastChange(const fs::path& file);

/// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept;
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    int number() const { return number_; }

    /// Writes everything or throws std::system_error that names `file`.
    void write(std::string_view bytes, const fs::path& file) const;

private:
    int number_;
};

/// A file written in pieces. It appears on commit(), with the owner and mode of the one that it replaces.
/// Until then it has no name, where the file system allows that, so even a kill leaves nothing.
class AtomicFile {
public:
    explicit AtomicFile(fs::path file);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    void commit();

private:
    fs::path file_;
    fs::path temporary_;
    bool isNamed_ = false; ///< whether `temporary_` exists
    Descriptor descriptor_;
};

/// Adds to the end of a file, which it creates if need be.
void appendToFile(const fs::path& file, std::string_view bytes);
/// The same, and returns only when the bytes are on the disk.
void appendDurably(const fs::path& file, std::string_view bytes);

/// A read-only memory map of a whole file.
class MappedFile {
public:
    explicit MappedFile(const fs::path& file);
    MappedFile(MappedFile&& other) noexcept;
    MappedFile& operator=(MappedFile&& other) noexcept;
    ~MappedFile();

    std::string_view bytes() const { return bytes_; }

private:
    std::string_view bytes_;
};

/// The pieces one after the other, in a file of the temporary folder that has no name and goes with the map.
MappedFile mappedCopy(std::span<const std::string_view> pieces);

// Reading a mapped file leaves all of it in the process's memory, and a model's file is larger than all else.
// These two take parts of a MappedFile's bytes, and no other memory.
/// Lets the system have the pages back. They are read again if they are used again.
void releasePages(std::string_view mapped);

/// hash64, releasing the pages as it goes.
std::uint64_t hashMapped(std::string_view mapped, std::uint64_t seed);

/// An exclusive lock between threads and processes. The system drops it when its holder dies.
class FileLock {
public:
    /// Nothing if someone else holds it.
    static std::optional<FileLock> tryAcquire(const fs::path& file);

    /// Waits for another thread or process to let go, reporting `task` meanwhile.
    static FileLock await(const fs::path& file, std::string_view task, const Job& job);

    /// The same for a file that its holder replaces, so that no second file is needed. It is created empty
    /// if it is absent.
    static FileLock awaitReplaceable(const fs::path& file, const Job& job);

    /// Asks without taking the lock, so a watcher never gets in a writer's way.
    static bool isHeld(const fs::path& file);

private:
    explicit FileLock(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}

    Descriptor descriptor_;
};

} // namespace crosscap
