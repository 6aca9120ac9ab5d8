#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <new>
#include <numbers>
#include <vector>

/// Compiles a function once for each family of vector instructions; the loader picks the processor's.
/// It picks before ThreadSanitizer has started, which does not survive that.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CROSSCAP_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define CROSSCAP_HAS_WIDE_VECTORS __builtin_cpu_supports("x86-64-v4")
#else
#define CROSSCAP_VECTORIZED
#define CROSSCAP_HAS_WIDE_VECTORS false
#endif

namespace crosscap {

/// A vector instruction that reads across two cache lines takes twice as long.
template <class Value>
struct CacheLineAllocator {
    using value_type = Value; // NOLINT(readability-identifier-naming)
    static constexpr std::align_val_t line{64};

    Value* allocate(std::size_t count) {
        return static_cast<Value*>(::operator new(count * sizeof(Value), line));
    }
    void deallocate(Value* values, std::size_t /*count*/) { ::operator delete(values, line); }
    bool operator==(const CacheLineAllocator&) const = default;
};

template <class Value>
using AlignedVector = std::vector<Value, CacheLineAllocator<Value>>;

/// Adding this rounds to a whole number, which stands in the low bits. A cast would be undefined for NaN,
/// which a diverging run supplies.
inline constexpr float rounder = 1.5F * (1 << 23);

/// exp(-x) for x >= 0, to float precision. Unlike std::exp, it leaves a loop vectorisable.
[[gnu::always_inline]] inline float expOfNegative(float x) {
    constexpr float largest = 60; // keeps products of the result clear of subnormal numbers, which are slow
    // By masks, because GCC turns a choice between floats into a branch, and then vectorises nothing.
    constexpr auto largestBits = std::bit_cast<std::int32_t>(largest);
    const auto bits = std::bit_cast<std::int32_t>(x);
    const std::int32_t within = -static_cast<std::int32_t>(bits < largestBits);
    const auto bounded = std::bit_cast<float>(bits & within);
    const float shifted = bounded * std::numbers::log2e_v<float> + rounder;
    const auto halvings = std::bit_cast<std::uint32_t>(shifted);
    const float whole = shifted - rounder;
    // ln 2 in two parts, of which the first multiplies exactly.
    const float rest = (whole * 0.693359375F - bounded) - whole * 2.12194440e-4F;
    float series = 1.0F / 5040;
    series = series * rest + 1.0F / 720;
    series = series * rest + 1.0F / 120;
    series = series * rest + 1.0F / 24;
    series = series * rest + 1.0F / 6;
    series = series * rest + 0.5F;
    series = series * rest + 1;
    series = series * rest + 1;
    return series * std::bit_cast<float>((127U - halvings) << 23 & static_cast<std::uint32_t>(within));
}

[[gnu::always_inline]] inline float logistic(float x) {
    return 0.5F + std::copysign(1 / (1 + expOfNegative(std::abs(x))) - 0.5F, x);
}

} // namespace crosscap
