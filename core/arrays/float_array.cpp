#include "arrays/float_array.h"

#include "support/error.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace crosscap {

std::size_t valueCount(const std::vector<std::size_t>& shape, const fs::path& file, std::size_t limit) {
    std::size_t count = 1;
    for (const std::size_t length : shape) {
        if (length > limit || __builtin_mul_overflow(count, length, &count) || count > limit) {
            throw InputError(file, fmt::format("has an array of {} values, above the limit of {}",
                                               fmt::join(shape, " x "), limit));
        }
    }
    return count;
}

} // namespace crosscap
