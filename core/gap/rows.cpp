#include "gap/rows.h"

#include "support/error.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/vectorized.h"

#include <cmath>
#include <limits>

namespace crosscap {
namespace {

struct ColumnSummary {
    std::vector<double> sum;
    std::vector<float> low;
    std::vector<float> high;
};

CROSSCAP_VECTORIZED void include(std::span<const float> row, ColumnSummary& summary) {
    double* sum = summary.sum.data();
    float* low = summary.low.data();
    float* high = summary.high.data();
#pragma omp simd
    for (std::size_t column = 0; column < row.size(); ++column) {
        const float value = row[column];
        sum[column] += value;
        low[column] = value < low[column] ? value : low[column];
        high[column] = value > high[column] ? value : high[column];
    }
}

CROSSCAP_VECTORIZED void shiftAndScale(std::span<float> row, const double* mean, double factor) {
#pragma omp simd
    for (std::size_t column = 0; column < row.size(); ++column) {
        row[column] = static_cast<float>((row[column] - mean[column]) * factor);
    }
}

} // namespace

void reshape(Matrix& matrix, std::size_t rows, std::size_t columns) {
    matrix.rows = rows;
    matrix.columns = columns;
    matrix.values.resize(rows * columns);
}

Matrix selectRows(const Matrix& matrix, std::span<const std::size_t> rows) {
    Matrix selected(rows.size(), matrix.columns);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        std::ranges::copy(matrix.row(rows[index]), selected.row(index).begin());
    }
    return selected;
}

std::vector<std::size_t> sampleIndices(std::size_t total, std::size_t count, std::uint64_t seed) {
    Random random(seed, total);
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < total; ++index) {
        if (random.below(total - index) < count - chosen.size()) {
            chosen.push_back(index);
        }
    }
    return chosen;
}

CROSSCAP_VECTORIZED double dotProduct(std::span<const float> first, std::span<const float> second) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = 0; index < first.size(); ++index) {
        sum += static_cast<double>(first[index]) * second[index];
    }
    return sum;
}

CROSSCAP_VECTORIZED double squaredDistance(std::span<const float> first, std::span<const float> second) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = 0; index < first.size(); ++index) {
        const double difference = static_cast<double>(first[index]) - second[index];
        sum += difference * difference;
    }
    return sum;
}

std::vector<float> squaredNorms(MatrixView matrix) {
    std::vector<float> norms(matrix.rows);
    for (std::size_t row = 0; row < matrix.rows; ++row) {
        norms[row] = static_cast<float>(dotProduct(matrix.row(row), matrix.row(row)));
    }
    return norms;
}

double standardize(std::span<Matrix> samples) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::size_t columns = samples.front().columns;
    ColumnSummary summary{std::vector<double>(columns), std::vector(columns, infinity),
                          std::vector(columns, -infinity)};
    std::size_t count = 0;
    for (const Matrix& sample : samples) {
        for (std::size_t row = 0; row < sample.rows; ++row, ++count) {
            include(sample.row(row), summary);
        }
    }
    double range = 0;
    std::vector<double> mean(columns);
    for (std::size_t column = 0; column < columns; ++column) {
        mean[column] = summary.sum[column] / static_cast<double>(count);
        if (!std::isfinite(mean[column])) {
            throw InputError("column " + std::to_string(column) + " holds NaN or infinity");
        }
        range = std::max(range, static_cast<double>(summary.high[column]) - summary.low[column]);
    }
    for (Matrix& sample : samples) {
        parallelFor(sample.rows, [&](std::size_t row) {
            shiftAndScale(sample.row(row), mean.data(), range > 0 ? 1 / range : 0);
        });
    }
    return range;
}

} // namespace crosscap
