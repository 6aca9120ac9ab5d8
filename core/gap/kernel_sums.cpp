#include "gap/kernel_sums.h"

#include "gap/linear_algebra.h"
#include "gap/short_points.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/vectorized.h"

#include <limits>

namespace crosscap {
namespace {

constexpr std::size_t tileSide = 512;
constexpr std::size_t tilesPerBatch = 256;

/// Consecutive points of one sample.
struct Block {
    std::size_t sample;
    std::size_t first;
    MatrixView points;
    Matrix swapped; ///< [permutations, points]: 1 where a point changes sides
    std::optional<ShortPoints> rounded;
    std::vector<float> norms;
};

struct Tile {
    const Block* rows;
    const Block* columns;
    std::vector<double> rowSums;
    std::vector<double> columnSums;
    std::vector<double> swappedBoth;
};

/// A uniform permutation of two samples swaps a hypergeometric number of points, chosen uniformly in each.
/// Samples of one size can therefore share one draw among all their pairs, and each tile is visited once.
void drawPermutation(const std::vector<Matrix>& samples, std::vector<Block>& blocks, std::size_t permutation,
                     std::uint64_t seed) {
    Random random(seed, permutation);
    std::size_t swaps = 0;
    for (std::size_t drawn = 0; drawn < samples[1].rows; ++drawn) {
        swaps += random.below(samples[0].rows + samples[1].rows - drawn) < samples[0].rows - swaps ? 1 : 0;
    }
    std::vector<std::size_t> needed(samples.size(), swaps);
    for (Block& block : blocks) {
        std::size_t left = samples[block.sample].rows - block.first;
        for (float& swapped : block.swapped.row(permutation)) {
            const std::size_t chosen = random.below(left--) < needed[block.sample] ? 1 : 0;
            swapped = static_cast<float>(chosen);
            needed[block.sample] -= chosen;
        }
    }
}

CROSSCAP_VECTORIZED void toSquaredDistances(std::span<float> dots, float norm, const float* otherNorms) {
#pragma omp simd
    for (std::size_t index = 0; index < dots.size(); ++index) {
        const float distance = norm + otherNorms[index] - 2 * dots[index];
        dots[index] = distance > 0 ? distance : 0;
    }
}

CROSSCAP_VECTORIZED void toGaussian(std::span<float> distances, float rate) {
#pragma omp simd
    for (std::size_t index = 0; index < distances.size(); ++index) { // NOLINT(modernize-loop-convert)
        distances[index] = expOfNegative(distances[index] * rate);
    }
}

CROSSCAP_VECTORIZED void toMultiScale(std::span<float> distances, float rate) {
#pragma omp simd
    for (std::size_t index = 0; index < distances.size(); ++index) { // NOLINT(modernize-loop-convert)
        const float exponent = distances[index] * rate;
        distances[index] =
            (expOfNegative(exponent * 16) + expOfNegative(exponent * 4) + expOfNegative(exponent) +
             expOfNegative(exponent / 4) + expOfNegative(exponent / 16)) /
            5;
    }
}

/// Adds `values` to `columnSums`, and returns their own sum.
CROSSCAP_VECTORIZED double sumBothWays(std::span<const float> values, double* columnSums) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = 0; index < values.size(); ++index) {
        sum += values[index];
        columnSums[index] += values[index];
    }
    return sum;
}

/// Turns the dot products of one point with the tile's columns into kernel values.
void applyKernel(const Tile& tile, std::size_t row, std::span<float> values, Kernel kernel, float rate) {
    const float norm = tile.rows->norms[row];
    toSquaredDistances(values, norm, tile.columns->norms.data());
    // Rounding errs in proportion to the norms. A kernel much narrower than the data would show that.
    if (norm * rate > 20) {
        for (std::size_t column = 0; column < values.size(); ++column) {
            if (values[column] < norm / 10 && (values[column] - norm * 1e-4F) * rate < 300) {
                values[column] = static_cast<float>(
                    squaredDistance(tile.rows->points.row(row), tile.columns->points.row(column)));
            }
        }
    }
    if (tile.rows == tile.columns) {
        values[row] = 0;
    }
    if (kernel == Kernel::Gaussian) {
        toGaussian(values, rate);
    } else {
        toMultiScale(values, rate);
    }
}

void sumTile(Tile& tile, double sigma, const MmdOptions& options) {
    const auto rate =
        static_cast<float>(std::min<double>(0.5 / (sigma * sigma), std::numeric_limits<float>::max()));
    thread_local Matrix kernel;
    if (tile.rows->rounded) {
        tile.rows->rounded->dotProducts(*tile.columns->rounded, kernel);
    } else {
        dotProducts(tile.rows->points, tile.columns->points, kernel);
    }
    tile.columnSums.resize(kernel.columns);
    for (std::size_t row = 0; row < kernel.rows; ++row) {
        if (options.kernel != Kernel::Linear) {
            applyKernel(tile, row, kernel.row(row), options.kernel, rate);
        }
        if (tile.rows == tile.columns && !options.biased) {
            kernel.row(row)[row] = 0;
        }
        tile.rowSums.push_back(sumBothWays(kernel.row(row), tile.columnSums.data()));
    }
    if (options.permutations > 0) {
        Matrix swappedColumns;
        dotProducts(tile.columns->swapped, kernel, swappedColumns);
        for (std::size_t permutation = 0; permutation < swappedColumns.rows; ++permutation) {
            tile.swappedBoth.push_back(
                dotProduct(swappedColumns.row(permutation), tile.rows->swapped.row(permutation)));
        }
    }
}

void addTile(KernelSums& sums, const Block& block, const std::vector<double>& rowSums,
             const std::vector<double>& swappedBoth) {
    for (std::size_t row = 0; row < rowSums.size(); ++row) {
        sums.rows[block.first + row] += rowSums[row];
        sums.total += rowSums[row];
    }
    for (std::size_t permutation = 0; permutation < swappedBoth.size(); ++permutation) {
        sums.swappedBoth[permutation] += swappedBoth[permutation];
    }
}

CROSSCAP_VECTORIZED double sumMarked(std::span<const float> marks, const double* values) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t index = 0; index < marks.size(); ++index) {
        sum += marks[index] * values[index];
    }
    return sum;
}

} // namespace

std::vector<std::vector<KernelSums>> sumKernel(const std::vector<Matrix>& samples, double sigma,
                                               const MmdOptions& options, const Job& job) {
    const auto permutations = static_cast<std::size_t>(options.permutations);
    std::vector<Block> blocks;
    std::vector<std::vector<KernelSums>> sums;
    for (std::size_t sample = 0; sample < samples.size(); ++sample) {
        const std::size_t count = samples[sample].rows;
        for (std::size_t first = 0; first < count; first += tileSide) {
            const MatrixView points(samples[sample], first, tileSide);
            blocks.push_back({sample, first, points, Matrix(permutations, points.rows)});
        }
        const std::vector<double> zeros(permutations);
        sums.emplace_back(samples.size(), KernelSums{std::vector<double>(count), 0, zeros, zeros});
    }
    parallelFor(blocks.size(), [&](std::size_t index) {
        Block& block = blocks[index];
        block.norms = ShortPoints::suit(block.points.columns)
                          ? block.rounded.emplace(block.points).squaredNorms()
                          : squaredNorms(block.points);
    });
    parallelFor(permutations, [&](std::size_t permutation) {
        drawPermutation(samples, blocks, permutation, options.seed);
    });

    std::vector<Tile> tiles;
    for (std::size_t row = 0; row < blocks.size(); ++row) {
        for (std::size_t column = row; column < blocks.size(); ++column) {
            tiles.push_back({&blocks[row], &blocks[column]});
        }
    }
    for (std::size_t first = 0; first < tiles.size(); first += tilesPerBatch) {
        job.advance("Summing the kernel", first, tiles.size());
        const std::span batch =
            std::span(tiles).subspan(first, std::min(tilesPerBatch, tiles.size() - first));
        parallelFor(batch.size(), [&](std::size_t index) {
            job.throwIfStopped();
            sumTile(batch[index], sigma, options);
        });
        // In a fixed order, so that rounding does not depend on the threads.
        for (Tile& tile : batch) {
            const Block& rows = *tile.rows;
            const Block& columns = *tile.columns;
            addTile(sums[rows.sample][columns.sample], rows, tile.rowSums, tile.swappedBoth);
            if (&rows != &columns) {
                addTile(sums[columns.sample][rows.sample], columns, tile.columnSums, tile.swappedBoth);
            }
            tile = {};
        }
    }
    parallelFor(permutations, [&](std::size_t permutation) {
        for (const Block& block : blocks) {
            for (KernelSums& pair : sums[block.sample]) {
                pair.swappedRows[permutation] +=
                    sumMarked(block.swapped.row(permutation), &pair.rows[block.first]);
            }
        }
    });
    return sums;
}

} // namespace crosscap
