#pragma once

#include "support/system.h"

#include <cstddef>
#include <functional>

namespace crosscap {

/// Calls `body` once for each index below `count`, in no fixed order, and rethrows the first exception.
/// Starts its own threads, so give it work of a millisecond or more.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

} // namespace crosscap
