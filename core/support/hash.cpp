#include "support/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace crosscap {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Digest& Digest::add(std::uint64_t number) {
    return add(std::to_string(number));
}

Digest& Digest::add(std::string_view text) {
    sum_ = hash64(text, sum_ + 1);
    return *this;
}

Digest& Digest::add(const std::vector<std::string>& texts) {
    add(texts.size());
    for (const std::string& text : texts) {
        add(text);
    }
    return *this;
}

std::string Digest::text() const {
    return fmt::format("{:016x}", sum_);
}

} // namespace crosscap
