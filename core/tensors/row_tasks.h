#pragma once

#include <ATen/Parallel.h>

namespace crosscap {

/// Less than this is done on one thread.
inline constexpr std::int64_t elementsPerTask = 16384;

template <class Body>
void forEachRow(std::int64_t rows, std::int64_t width, const Body& body) {
    at::parallel_for(0, rows, elementsPerTask / width + 1, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t row = first; row < end; ++row) {
            body(row);
        }
    });
}

} // namespace crosscap
