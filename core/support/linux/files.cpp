#include "support/files.h"

#include "support/error.h"
#include "support/strings.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <random>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

namespace crosscap {
namespace {

[[noreturn]] void throwCannotWrite(const fs::path& file) {
    const int error = errno;
    if (error == EACCES || error == EROFS || error == EISDIR || error == ENOTDIR || error == ENOENT) {
        throw InputError(file, "cannot be written: " + std::generic_category().message(error));
    }
    throw std::system_error(error, std::generic_category(), file.string() + ": cannot be written");
}

Descriptor openForWriting(const fs::path& path, int flags, const fs::path& shownAs) {
    std::error_code reportedByOpen;
    fs::create_directories(path.parent_path(), reportedByOpen);
    Descriptor descriptor(::open(path.c_str(), flags | O_CREAT | O_CLOEXEC, 0666));
    if (descriptor.number() < 0) {
        throwCannotWrite(shownAs);
    }
    return descriptor;
}

std::pair<Descriptor, std::size_t> openRegularFile(const fs::path& file) {
    // Non-blocking, so that a named pipe is refused and not waited on.
    Descriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (descriptor.number() < 0 || ::fstat(descriptor.number(), &status) != 0) {
        throw InputError(file, std::generic_category().message(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        throw InputError(file, S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
    }
    return {std::move(descriptor), static_cast<std::size_t>(status.st_size)};
}

/// The one path by which a file without a name can be given one.
std::string procPathOf(const Descriptor& descriptor) {
    return fmt::format("/proc/self/fd/{}", descriptor.number());
}

struct flock wholeFileLock() {
    struct flock lock{};
    lock.l_type = F_WRLCK;
    lock.l_whence = SEEK_SET;
    return lock;
}

} // namespace

std::string readFile(const fs::path& file, std::uintmax_t maxBytes) {
    const auto [descriptor, size] = openRegularFile(file);
    if (size > maxBytes) {
        throw InputError(file, fmt::format("has {} bytes, above the limit of {}", size, maxBytes));
    }
    std::string bytes(size, '\0');
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = ::read(descriptor.number(), bytes.data() + done, size - done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            throw InputError(file, std::generic_category().message(errno));
        }
        done += std::max<ssize_t>(count, 0);
    }
    bytes.resize(done);
    return bytes;
}

void writeFileAtomically(const fs::path& file, std::string_view bytes) {
    AtomicFile output(file);
    output.write(bytes);
    output.commit();
}

fs::path savingPlace(fs::path file) {
    constexpr int mostLinks = 40;
    std::error_code absent;
    for (int links = 0; links < mostLinks && fs::is_symlink(file, absent); ++links) {
        file = file.parent_path() / fs::read_symlink(file);
    }
    if (::access(file.c_str(), W_OK) != 0 && errno != ENOENT) {
        throwCannotWrite(file);
    }
    return file;
}

void appendToFile(const fs::path& file, std::string_view bytes) {
    openForWriting(file, O_WRONLY | O_APPEND, file).write(bytes, file);
}

void appendDurably(const fs::path& file, std::string_view bytes) {
    const Descriptor descriptor = openForWriting(file, O_WRONLY | O_APPEND, file);
    descriptor.write(bytes, file);
    if (::fdatasync(descriptor.number()) != 0) {
        throwCannotWrite(file);
    }
}

fs::path userCacheFolder() {
    if (const std::string cache = environmentVariable("XDG_CACHE_HOME"); !cache.empty()) {
        return fs::path(cache) / "crosscap";
    }
    const std::string home = environmentVariable("HOME");
    return (home.empty() ? fs::temp_directory_path() : fs::path(home) / ".cache") / "crosscap";
}

fs::path userConfigFolder() {
    const std::string config = environmentVariable("XDG_CONFIG_HOME");
    return (config.empty() ? fs::path(environmentVariable("HOME")) / ".config" : fs::path(config)) /
           "crosscap";
}

std::vector<std::string> foldersHolding(const fs::path& parent, const fs::path& file) {
    std::vector<std::string> names;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, missing)) {
        if (!entry.path().filename().native().starts_with('.') && fs::exists(entry.path() / file, missing)) {
            names.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(names);
    return names;
}

void checkName(std::string_view kind, const std::string& name) {
    constexpr std::size_t longest = 200;
    const auto forbidden = [](unsigned char byte) { return byte < ' ' || byte == '/' || byte == ','; };
    if (name.empty() || name.size() > longest || name.front() == '.' || trimmed(name) != name ||
        std::ranges::any_of(name, forbidden)) {
        throw InputError(fmt::format("'{}' cannot name a {}: use 1 to {} characters without '/' or ',', "
                                     "no leading '.', and no space at either end",
                                     name, kind, longest));
    }
}

std::optional<std::string> fileStamp(const fs::path& file) {
    constexpr std::time_t coarsestTickSeconds = 2;
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0 ||
        std::time(nullptr) - status.st_ctim.tv_sec <= coarsestTickSeconds) {
        return std::nullopt;
    }
    const std::array<std::int64_t, 6> facts{status.st_size,        static_cast<std::int64_t>(status.st_ino),
                                            status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                            status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return file.filename().string().append(reinterpret_cast<const char*>(facts.data()), sizeof facts);
}

std::pair<std::int64_t, std::int64_t> lastChange(const fs::path& file) {
    struct stat status{};
    ::stat(file.c_str(), &status);
    return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
}

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

void Descriptor::write(std::string_view bytes, const fs::path& file) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(number_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) {
            throwCannotWrite(file);
        }
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

AtomicFile::AtomicFile(fs::path file)
    : file_(std::move(file)),
      temporary_(file_.parent_path() / fmt::format(".{}-{:08x}.partial", ::getpid(), std::random_device()())),
      descriptor_(::open((file_.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)) {
    if (descriptor_.number() < 0 || ::access(procPathOf(descriptor_).c_str(), F_OK) != 0) {
        descriptor_ = openForWriting(temporary_, O_WRONLY | O_EXCL, file_);
        isNamed_ = true;
    }
    if (struct stat old{}; ::lstat(file_.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
        // Only root can give a file away, and some file systems have no modes.
        if (::fchown(descriptor_.number(), old.st_uid, old.st_gid) != 0) {
            std::ignore = ::fchown(descriptor_.number(), -1, old.st_gid);
        }
        ::fchmod(descriptor_.number(), old.st_mode & ACCESSPERMS);
    }
}

AtomicFile::~AtomicFile() {
    if (isNamed_) {
        ::unlink(temporary_.c_str());
    }
}

void AtomicFile::write(std::string_view bytes) {
    descriptor_.write(bytes, file_);
}

void AtomicFile::commit() {
    const auto linkAs = [this](const fs::path& name) {
        return ::linkat(AT_FDCWD, procPathOf(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                        AT_SYMLINK_FOLLOW) == 0;
    };
    if (::fdatasync(descriptor_.number()) != 0) {
        throwCannotWrite(file_);
    }
    if (!isNamed_ && linkAs(file_)) {
        return;
    }
    isNamed_ = isNamed_ || linkAs(temporary_);
    if (!isNamed_ || ::rename(temporary_.c_str(), file_.c_str()) != 0) {
        throwCannotWrite(file_);
    }
    isNamed_ = false;
}

MappedFile::MappedFile(const fs::path& file) {
    const auto [descriptor, size] = openRegularFile(file);
    if (size == 0) {
        return;
    }
    const void* start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor.number(), 0);
    if (start == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(), file.string() + ": cannot be mapped");
    }
    bytes_ = {static_cast<const char*>(start), size};
}

MappedFile::MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

MappedFile& MappedFile::operator=(MappedFile&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
}

MappedFile::~MappedFile() {
    if (!bytes_.empty()) {
        ::munmap(const_cast<char*>(bytes_.data()), bytes_.size());
    }
}

std::optional<FileLock> FileLock::tryAcquire(const fs::path& file) {
    Descriptor descriptor = openForWriting(file, O_RDWR, file);
    struct flock lock = wholeFileLock();
    if (::fcntl(descriptor.number(), F_OFD_SETLK, &lock) == 0) {
        return FileLock(std::move(descriptor));
    }
    if (errno == EAGAIN || errno == EACCES) {
        return std::nullopt;
    }
    throw std::system_error(errno, std::generic_category(), file.string() + ": cannot be locked");
}

FileLock FileLock::await(const fs::path& file, std::string_view task, const Job& job) {
    for (;;) {
        if (std::optional<FileLock> lock = tryAcquire(file)) {
            return std::move(*lock);
        }
        job.advance(task, 0, 0);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

FileLock FileLock::awaitReplaceable(const fs::path& file, const Job& job) {
    for (;;) {
        FileLock lock = await(file, "Waiting for another process that saves there", job);
        struct stat locked{};
        struct stat named{};
        if (::fstat(lock.descriptor_.number(), &locked) == 0 && ::stat(file.c_str(), &named) == 0 &&
            locked.st_ino == named.st_ino) {
            return lock;
        }
    }
}

bool FileLock::isHeld(const fs::path& file) {
    const Descriptor descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    struct flock lock = wholeFileLock();
    return descriptor.number() >= 0 && ::fcntl(descriptor.number(), F_OFD_GETLK, &lock) == 0 &&
           lock.l_type != F_UNLCK;
}

} // namespace crosscap
