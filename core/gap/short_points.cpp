#include "gap/short_points.h"

#include "support/parallel.h"

namespace crosscap {
namespace {

using loops::Word;

/// Returns the step. A word holds a value of each half of the point.
CROSSCAP_VECTORIZED float roundPoint(std::span<const float> point, Word* words, float& squaredNorm) {
    // By Cauchy and Schwarz, two points no longer than 46340 have a product that fits 32 bits.
    const double longest = 46300 - std::sqrt(static_cast<double>(point.size()));
    const auto step = static_cast<float>(std::max<double>(std::sqrt(dotProduct(point, point)) / longest,
                                                          largestSize(point.data(), point.size()) / 32700));
    const float steps = 1 / step;
    const auto whole = [&](std::size_t index) {
        return std::bit_cast<Word>(point[index] * steps + rounder) - std::bit_cast<Word>(rounder);
    };
    const std::size_t half = point.size() / 2;
    Word squares = 0;
#pragma omp simd reduction(+ : squares)
    for (std::size_t index = 0; index < half; ++index) {
        const Word low = whole(index);
        const Word high = whole(half + index);
        squares += low * low + high * high;
        words[index] = (low & 0xffff) | high << 16;
    }
    if (point.size() % 2 == 1) {
        squares += whole(2 * half) * whole(2 * half);
        words[half] = whole(2 * half) & 0xffff;
    }
    squaredNorm = static_cast<float>(squares) * step * step;
    return step;
}

CROSSCAP_VECTORIZED void scaleSums(const float* sums, float step, const float* otherSteps,
                                   std::span<float> dots) {
#pragma omp simd
    for (std::size_t index = 0; index < dots.size(); ++index) {
        dots[index] = sums[index] * step * otherSteps[index];
    }
}

} // namespace

bool ShortPoints::suit(std::size_t width) {
    return width >= 256 && !loops::productKernels().empty();
}

ShortPoints::ShortPoints(MatrixView points)
    // Rows that lie a multiple of 4 KiB apart would compete for the same places in the cache.
    : words_(blockCount(points.columns, 2)), rowStride_(words_ + 16), rows_(points.rows * rowStride_),
      steps_(points.rows), squaredNorms_(points.rows) {
    const std::size_t columns = loops::productKernels().front().columns;
    panels_.resize(blockCount(points.rows, columns) * columns * words_);
    for (std::size_t point = 0; point < points.rows; ++point) {
        Word* row = &rows_[point * rowStride_];
        steps_[point] = roundPoint(points.row(point), row, squaredNorms_[point]);
        Word* column = &panels_[point / columns * columns * words_ + point % columns];
        for (std::size_t word = 0; word < words_; ++word) {
            column[word * columns] = row[word];
        }
    }
}

void ShortPoints::dotProducts(const ShortPoints& others, Matrix& result) const {
    const loops::ProductKernel& kernel = loops::productKernels().front();
    const std::size_t panels = blockCount(others.steps_.size(), kernel.columns);
    const std::size_t stride = panels * kernel.columns + 16;
    thread_local AlignedVector<float> sums;
    sums.resize(steps_.size() * stride);
    kernel.ofShorts({rows_.data(), steps_.size(), rowStride_, words_, others.panels_.data(), panels,
                     words_ * kernel.columns, sums.data(), stride});
    reshape(result, steps_.size(), others.steps_.size());
    for (std::size_t row = 0; row < result.rows; ++row) {
        scaleSums(&sums[row * stride], steps_[row], others.steps_.data(), result.row(row));
    }
}

} // namespace crosscap
