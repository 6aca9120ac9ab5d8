#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

/// XXH3: the same on every machine and in every version, so it may be stored.
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

/// 128 bits of XXH3 as 32 hexadecimal digits, for cache keys.
std::string digest(std::string_view bytes);

/// A digest of a sequence of values, which no other way of cutting the same bytes gives.
class Digest {
public:
    Digest& add(std::uint64_t number);
    Digest& add(std::string_view text);
    Digest& add(const std::vector<std::string>& texts);

    /// 16 hexadecimal digits.
    std::string text() const;

private:
    std::uint64_t sum_ = 0;
};

} // namespace crosscap
