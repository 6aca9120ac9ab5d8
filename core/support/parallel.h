#pragma once

#include "support/system.h"

#include <cstddef>
#include <functional>

namespace crosscap {

constexpr std::size_t blockCount(std::size_t count, std::size_t blockSize) {
    return (count + blockSize - 1) / blockSize;
}

/// Calls `body` once for each index below `count`, in no fixed order, and rethrows the first exception.
/// Starts its own threads, so give it work of a millisecond or more.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

} // namespace crosscap
