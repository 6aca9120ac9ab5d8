#pragma once

#include "support/matrix.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace crosscap {

/// Consecutive rows of a Matrix that someone else owns.
struct MatrixView {
    const float* values = nullptr;
    std::size_t rows = 0;
    std::size_t columns = 0;

    MatrixView(const Matrix& matrix) : MatrixView(matrix, 0, matrix.rows) {}
    /// Fewer than `count` rows at the matrix's end.
    MatrixView(const Matrix& matrix, std::size_t first, std::size_t count)
        : values(matrix.values.data() + first * matrix.columns), rows(std::min(count, matrix.rows - first)),
          columns(matrix.columns) {}

    std::span<const float> row(std::size_t index) const { return {values + index * columns, columns}; }
};

/// Changes the shape and keeps the allocation. The values are then unspecified.
void reshape(Matrix& matrix, std::size_t rows, std::size_t columns);

Matrix selectRows(const Matrix& matrix, std::span<const std::size_t> rows);

/// `count` distinct indices below `total`, ascending; all of them if there are no more.
std::vector<std::size_t> sampleIndices(std::size_t total, std::size_t count, std::uint64_t seed);

double dotProduct(std::span<const float> first, std::span<const float> second);
double squaredDistance(std::span<const float> first, std::span<const float> second);
std::vector<float> squaredNorms(MatrixView matrix);

/// Moves the joint mean of the samples to 0 and divides them by their widest range, which it returns.
/// Distances taken from float dot products are accurate only after this. Returns 0 if all rows are equal.
/// Throws InputError for a value that is not finite.
double standardize(std::span<Matrix> samples);

} // namespace crosscap
