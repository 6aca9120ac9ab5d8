#include "gap/repulsion.h"

#include "gap/rows.h"
#include "support/parallel.h"
#include "support/vectorized.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

namespace crosscap {
namespace {

/// Nodes that a point touches along each axis: quintic B-splines, in vectors of 8 whose last two are 0.
constexpr std::size_t support = 6;
constexpr std::size_t lanes = 8;
using Lanes = float __attribute__((vector_size(lanes * sizeof(float))));

constexpr float widestSpacing = 0.5F;
constexpr std::size_t largestSide = 2048;
constexpr std::size_t pointsPerTask = 2048;

/// 120 times the spline's value at each node, by descending power of the place between two nodes.
constexpr std::array<Lanes, support> splineCoefficients{
    Lanes{-1, 5, -10, 10, -5, 1},  Lanes{5, -20, 30, -20, 5, 0}, Lanes{-10, 20, 0, -20, 10, 0},
    Lanes{10, 20, -60, 20, 10, 0}, Lanes{-5, -50, 0, 50, 5, 0},  Lanes{1, 26, 66, 26, 1, 0}};

/// One coordinate of a point on the grid.
struct Stencil {
    std::size_t firstNode;
    Lanes values{};
    Lanes slopes{};

    [[gnu::always_inline]] explicit Stencil(float place) : firstNode(static_cast<int>(place)) {
        const float fraction = place - static_cast<float>(static_cast<int>(place));
#pragma GCC unroll 6
        for (const Lanes& coefficients : splineCoefficients) {
            slopes = slopes * fraction + values;
            values = values * fraction + coefficients / 120;
        }
    }
};

[[gnu::always_inline]] inline float sumOf(const Lanes& values) {
    return (values[0] + values[1]) + (values[2] + values[3]) + (values[4] + values[5]);
}

struct Mesh {
    float* nodes;
    std::size_t side;
    float left;
    float top;
    float nodesPerUnit;
};

CROSSCAP_VECTORIZED void spread(const Matrix& map, const Mesh mesh) {
    for (std::size_t point = 0; point < map.rows; ++point) {
        const Stencil across((map.values[2 * point] - mesh.left) * mesh.nodesPerUnit);
        const Stencil down((map.values[2 * point + 1] - mesh.top) * mesh.nodesPerUnit);
#pragma GCC unroll 6
        for (std::size_t row = 0; row < support; ++row) {
            float* nodes = mesh.nodes + (down.firstNode + row) * mesh.side + across.firstNode;
            Lanes density;
            std::memcpy(&density, nodes, sizeof density);
            density += across.values * down.values[row];
            std::memcpy(nodes, &density, sizeof density);
        }
    }
}

/// Writes the points' forces, and returns the sum of their potentials.
CROSSCAP_VECTORIZED double interpolate(MatrixView points, const Mesh mesh, float* forces) {
    double total = 0;
    for (std::size_t point = 0; point < points.rows; ++point) {
        const Stencil across((points.values[2 * point] - mesh.left) * mesh.nodesPerUnit);
        const Stencil down((points.values[2 * point + 1] - mesh.top) * mesh.nodesPerUnit);
        Lanes level{};
        Lanes slope{};
#pragma GCC unroll 6
        for (std::size_t row = 0; row < support; ++row) {
            Lanes potential;
            std::memcpy(&potential, mesh.nodes + (down.firstNode + row) * mesh.side + across.firstNode,
                        sizeof potential);
            level += potential * down.values[row];
            slope += potential * down.slopes[row];
        }
        total += sumOf(level * across.values);
        // The gradient of w is -2 w² (y_i - y_j).
        forces[2 * point] = -0.5F * mesh.nodesPerUnit * sumOf(level * across.slopes);
        forces[2 * point + 1] = -0.5F * mesh.nodesPerUnit * sumOf(slope * across.values);
    }
    return total;
}

/// Undoes the smoothing of spreading and of interpolating, so that the result is exact at the nodes.
double splineCorrection(double frequency) {
    const double response = (66 + 52 * std::cos(frequency) + 2 * std::cos(2 * frequency)) / 120;
    return 1 / (response * response);
}

CROSSCAP_VECTORIZED double repelPoint(const std::vector<float>& xs, const std::vector<float>& ys,
                                      std::size_t point, float* force) {
    const float* x = xs.data();
    const float* y = ys.data();
    const float ownX = x[point];
    const float ownY = y[point];
    const auto count = static_cast<int>(xs.size());
    const auto self = static_cast<int>(point);
    float total = 0;
    float forceX = 0;
    float forceY = 0;
#pragma omp simd reduction(+ : total, forceX, forceY)
    for (int other = 0; other < count; ++other) {
        const float dx = ownX - x[other];
        const float dy = ownY - y[other];
        const float weight = 1 / (1 + dx * dx + dy * dy);
        total += other == self ? 0 : weight;
        forceX += weight * weight * dx;
        forceY += weight * weight * dy;
    }
    force[0] = forceX;
    force[1] = forceY;
    return total;
}

} // namespace

double exactRepulsion(const Matrix& map, Matrix& forces) {
    constexpr std::size_t blockSize = 512;
    std::vector<float> xs(map.rows);
    std::vector<float> ys(map.rows);
    for (std::size_t point = 0; point < map.rows; ++point) {
        xs[point] = map.row(point)[0];
        ys[point] = map.row(point)[1];
    }
    std::vector<double> totals(blockCount(map.rows, blockSize));
    parallelFor(totals.size(), [&](std::size_t block) {
        for (std::size_t point = block * blockSize; point < std::min(map.rows, (block + 1) * blockSize);
             ++point) {
            totals[block] += repelPoint(xs, ys, point, forces.row(point).data());
        }
    });
    return std::accumulate(totals.begin(), totals.end(), 0.0);
}

void GridRepulsion::fitGrid(float extent) {
    // Spacings and sides come in steps, so that the kernel's spectrum serves many iterations.
    constexpr std::size_t margin = 2 * lanes;
    float spacing = widestSpacing;
    while (extent < 48 * spacing && spacing > 1e-9F) {
        spacing /= 2;
    }
    while (extent > (largestSide - margin) * spacing) {
        spacing *= 1.25F;
    }
    const std::size_t side = Convolution::quickSide(static_cast<std::size_t>(extent / spacing) + margin);
    if (convolution_ && convolution_->side() == side && spacing_ == spacing) {
        return;
    }
    spacing_ = spacing;
    const auto weight = [&](double squaredNodes) { return 1 / (1 + squaredNodes * spacing * spacing); };
    offset_ = weight(static_cast<double>(side * side));
    convolution_.emplace(
        side, [&](double squaredNodes) { return weight(squaredNodes) - offset_; }, splineCorrection);
}

double GridRepulsion::operator()(const Matrix& map, Matrix& forces) {
    std::array low{map.values[0], map.values[1]};
    std::array high = low;
    for (std::size_t point = 0; point < map.rows; ++point) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            low[axis] = std::min(low[axis], map.values[2 * point + axis]);
            high[axis] = std::max(high[axis], map.values[2 * point + axis]);
        }
    }
    fitGrid(std::max(high[0] - low[0], high[1] - low[1]));
    const std::size_t side = convolution_->side();
    grid_.assign(side * side, 0);
    const Mesh mesh{grid_.data(), side, low[0], low[1], 1 / spacing_};
    spread(map, mesh);
    convolution_->apply(grid_);

    std::vector<double> totals(blockCount(map.rows, pointsPerTask));
    parallelFor(totals.size(), [&](std::size_t task) {
        const std::size_t first = task * pointsPerTask;
        totals[task] = interpolate({map, first, pointsPerTask}, mesh, forces.row(first).data());
    });
    // The potentials lack the offset, and hold each point's w of 1 with itself.
    const auto count = static_cast<double>(map.rows);
    return std::accumulate(totals.begin(), totals.end(), 0.0) + offset_ * count * count - count;
}

} // namespace crosscap
