#pragma once

#include <bit>
#include <cstdint>

// The loops of the tuned operators. They see no LibTorch, and exist for two kinds of stored element. All of
// them compute in fp32.
namespace crosscap::loops {

/// The upper half of a float.
using Bf16 = std::uint16_t;

[[gnu::always_inline]] inline float widened(float value) {
    return value;
}

[[gnu::always_inline]] inline float widened(Bf16 value) {
    return std::bit_cast<float>(std::uint32_t{value} << 16U);
}

[[gnu::always_inline]] inline void put(float& place, float value) {
    place = value;
}

/// Rounds to the nearest, ties to even. The NaNs that arithmetic makes stay NaNs.
[[gnu::always_inline]] inline void put(Bf16& place, float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    place = static_cast<Bf16>((bits + 0x7fffU + (bits >> 16U & 1U)) >> 16U);
}

} // namespace crosscap::loops
