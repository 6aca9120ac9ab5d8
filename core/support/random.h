#pragma once

#include "support/lists.h"

#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

namespace crosscap {

/// SplitMix64. The standard distributions differ between libraries; this gives one sequence everywhere, and
/// its whole state is one number that a checkpoint can hold.
class Random {
public:
    explicit Random(std::uint64_t state) : state_(state) {}

    /// An independent sequence for each (seed, stream) pair.
    Random(std::uint64_t seed, std::uint64_t stream) : state_(mix(mix(seed + increment) ^ stream)) {}

    std::uint64_t state() const { return state_; }
    std::uint64_t next() { return mix(state_ += increment); }

    /// In [0, count), for a count above 0 and far below 2^64.
    std::size_t below(std::size_t count) { return next() % count; }

    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    template <class T>
    void shuffle(std::vector<T>& items) {
        for (std::size_t count = items.size(); count > 1; --count) {
            std::swap(items[count - 1], items[below(count)]);
        }
    }

    std::vector<std::size_t> permutation(std::size_t count) {
        std::vector<std::size_t> order = firstIndices(count);
        shuffle(order);
        return order;
    }

private:
    static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15;

    static std::uint64_t mix(std::uint64_t bits) {
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t state_;
};

} // namespace crosscap
