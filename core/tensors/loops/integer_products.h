#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

// Matrix products of small whole numbers. oneDNN's, as LibTorch offers them, are planned anew at each call,
// take no 16-bit numbers, and reach two thirds of this speed on AVX2.
namespace crosscap::loops {

/// Four bytes or two shorts that are neighbours in a row. One lane of an instruction multiplies them.
using Word = std::int32_t;

/// The sums of `rows` times some panels. A panel is a line for each word of a row, and a line is that word of
/// ProductKernel::columns columns.
struct Product {
    const Word* rows = nullptr;
    std::size_t rowCount = 0;
    std::size_t rowStride = 0;
    std::size_t words = 0; ///< of a row
    const Word* panels = nullptr;
    std::size_t panelCount = 0;
    std::size_t panelStride = 0;
    float* sums = nullptr;
    std::size_t sumStride = 0;
    bool addsToSums = false;
};

/// Rows are multiplied so many at a time.
inline constexpr std::size_t tileRows = 6;

/// Without VNNI, the products of a run of this many words are summed in 16 bits, which is twice as fast. The
/// words of a run lie evenly over the row, so that a few large neighbours fall into different runs.
inline constexpr std::size_t wordsPerShortRun = 16;

struct ProductKernel {
    std::string_view name;
    std::size_t columns = 0;
    bool hasShortRuns = false;
    /// Unsigned rows by signed panels, in which a line of starting sums stands before each run. Null if that
    /// is left to oneDNN.
    void (*ofBytes)(const Product&) = nullptr;
    void (*ofShorts)(const Product&) = nullptr;

    /// Bytes stand for the numbers from minus this to this, and those of rows are stored plus this.
    int largestByte() const { return hasShortRuns ? 90 : 127; }
    std::size_t runsOf(std::size_t words) const { return hasShortRuns ? words / wordsPerShortRun : 1; }
};

/// Those that this processor runs, the fastest first. ONEDNN_MAX_CPU_ISA limits them as it does oneDNN.
const std::vector<ProductKernel>& productKernels();

} // namespace crosscap::loops
