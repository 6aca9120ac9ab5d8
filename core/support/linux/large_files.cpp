#include "support/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include <bit>
#include <memory>

namespace crosscap {

MappedFile mappedCopy(std::span<const std::string_view> pieces) {
    std::string name = fs::temp_directory_path() / "crosscap-XXXXXX";
    const Descriptor file(::mkostemp(name.data(), O_CLOEXEC));
    if (file.number() < 0) {
        throw std::system_error(errno, std::generic_category(), name + ": cannot be created");
    }
    fs::remove(name);
    for (const std::string_view piece : pieces) {
        file.write(piece, name);
    }
    return MappedFile("/proc/self/fd/" + std::to_string(file.number()));
}

void releasePages(std::string_view mapped) {
    const std::size_t intoPage = std::bit_cast<std::uintptr_t>(mapped.data()) % ::getpagesize();
    ::madvise(const_cast<char*>(mapped.data() - intoPage), mapped.size() + intoPage, MADV_DONTNEED);
}

std::uint64_t hashMapped(std::string_view mapped, std::uint64_t seed) {
    constexpr std::size_t partBytes = 16 << 20;
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
    XXH3_64bits_reset_withSeed(state.get(), seed);
    for (std::size_t first = 0; first < mapped.size(); first += partBytes) {
        const std::string_view part = mapped.substr(first, partBytes);
        XXH3_64bits_update(state.get(), part.data(), part.size());
        releasePages(part);
    }
    return XXH3_64bits_digest(state.get());
}

} // namespace crosscap
