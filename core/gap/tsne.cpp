#include "gap/tsne.h"

#include "gap/repulsion.h"
#include "gap/rows.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/vectorized.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

namespace crosscap {
namespace {

constexpr float earlyExaggeration = 12;
constexpr float momentum = 0.8F;
constexpr float longestStep = 5;
constexpr std::size_t mostExactPoints = 3000;
constexpr std::size_t pointsPerTask = 1024;
constexpr std::int64_t iterationsPerFrame = 10;

/// Writes the sum of p w (y_i - y_j) for `count` points from `first` on.
CROSSCAP_VECTORIZED void attract(const Affinities& affinities, const Matrix& map, std::size_t first,
                                 std::size_t count, float* forces) {
    constexpr std::size_t lanes = Affinities::rowMultiple;
    constexpr std::size_t pointsPerBatch = 16;
    const float* places = map.values.data();
    const std::size_t* starts = affinities.rowStarts.data();
    std::vector<float> buffer;
    for (std::size_t batch = first; batch < first + count; batch += pointsPerBatch) {
        // Plain loads into a small buffer are quicker than the gather instructions of most processors.
        const std::size_t end = std::min(batch + pointsPerBatch, first + count);
        const std::size_t entries = starts[end] - starts[batch];
        buffer.resize(std::max(buffer.size(), 2 * entries));
        float* others = buffer.data();
        const std::uint32_t* columns = &affinities.columns[starts[batch]];
#pragma GCC unroll 8
        for (std::size_t entry = 0; entry < entries; ++entry) {
            std::memcpy(others + 2 * entry, places + 2 * std::size_t{columns[entry]}, 2 * sizeof(float));
        }
        const float* weights = &affinities.weights[starts[batch]];
        for (std::size_t point = batch; point < end; ++point) {
            const float ownX = places[2 * point];
            const float ownY = places[2 * point + 1];
            std::array<float, lanes> forceX{};
            std::array<float, lanes> forceY{};
            for (std::size_t entry = starts[point]; entry < starts[point + 1]; entry += lanes) {
#pragma omp simd
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    const float dx = ownX - others[2 * lane];
                    const float dy = ownY - others[2 * lane + 1];
                    const float pull = weights[lane] / (1 + dx * dx + dy * dy);
                    forceX[lane] += pull * dx;
                    forceY[lane] += pull * dy;
                }
                others += 2 * lanes;
                weights += lanes;
            }
            float sumX = 0;
            float sumY = 0;
#pragma omp simd reduction(+ : sumX, sumY)
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                sumX += forceX[lane];
                sumY += forceY[lane];
            }
            forces[2 * point] = sumX;
            forces[2 * point + 1] = sumY;
        }
    }
}

/// Gradient descent with momentum, and a gain for each coordinate that grows while its direction holds.
class Descent {
public:
    Descent(const Affinities& affinities, Matrix& map)
        : affinities_(affinities), map_(map), attraction_(map.rows, 2), repulsion_(map.rows, 2),
          velocity_(map.values.size()), gains_(map.values.size(), 1) {}

    void step(float exaggeration) {
        const auto repulsionWeight = static_cast<float>(1 / (repel() * exaggeration));
        const std::size_t tasks = blockCount(map_.rows, pointsPerTask);
        parallelFor(tasks, [&](std::size_t task) {
            const std::size_t first = task * pointsPerTask;
            const std::size_t count = std::min(pointsPerTask, map_.rows - first);
            attract(affinities_, map_, first, count, attraction_.values.data());
            accelerate(first, count, repulsionWeight);
        });
        std::ranges::transform(map_.values, velocity_, map_.values.begin(), std::plus());
    }

    void stop() { std::ranges::fill(velocity_, 0); }

    /// van der Maaten and Hinton 2008, equation 2 with the q of equation 4.
    double divergence() {
        const double normalization = repel();
        std::vector<double> terms(map_.rows);
        parallelFor(map_.rows, [&](std::size_t point) {
            for (std::size_t entry = affinities_.rowStarts[point]; entry < affinities_.rowStarts[point + 1];
                 ++entry) {
                if (const double affinity = affinities_.weights[entry]; affinity > 0) {
                    const auto other = map_.row(affinities_.columns[entry]);
                    const double dx = map_.row(point)[0] - other[0];
                    const double dy = map_.row(point)[1] - other[1];
                    terms[point] += affinity * std::log(affinity * normalization * (1 + dx * dx + dy * dy));
                }
            }
        });
        return std::max(0.0, std::accumulate(terms.begin(), terms.end(), 0.0));
    }

private:
    double repel() {
        return map_.rows <= mostExactPoints ? exactRepulsion(map_, repulsion_) : grid_(map_, repulsion_);
    }

    /// The learning rate is the number of points over the exaggeration (Belkina et al. 2019), for a gradient
    /// without its factor of 4.
    CROSSCAP_VECTORIZED void accelerate(std::size_t first, std::size_t count, float repulsionWeight) {
        const auto rate = static_cast<float>(map_.rows);
        const float* attraction = attraction_.values.data();
        const float* repulsion = repulsion_.values.data();
        float* velocity = velocity_.data();
        float* gains = gains_.data();
#pragma omp simd
        for (std::size_t index = 2 * first; index < 2 * (first + count); ++index) {
            const float gradient = rate * (attraction[index] - repulsionWeight * repulsion[index]);
            gains[index] = gradient * velocity[index] < 0 ? gains[index] + 0.2F : gains[index] * 0.8F + 0.01F;
            velocity[index] = momentum * velocity[index] - gains[index] * gradient;
        }
        for (std::size_t index = 2 * first; index < 2 * (first + count); index += 2) {
            const float squaredStep =
                velocity[index] * velocity[index] + velocity[index + 1] * velocity[index + 1];
            if (squaredStep > longestStep * longestStep) {
                const float shortening = longestStep / std::sqrt(squaredStep);
                velocity[index] *= shortening;
                velocity[index + 1] *= shortening;
            }
        }
    }

    const Affinities& affinities_;
    Matrix& map_;
    Matrix attraction_;
    Matrix repulsion_;
    std::vector<float> velocity_;
    std::vector<float> gains_;
    GridRepulsion grid_;
};

/// Returns the root mean square distance from the centre, which it moves to 0.
double centre(Matrix& map) {
    std::array<double, 2> sum{};
    for (std::size_t point = 0; point < map.rows; ++point) {
        sum[0] += map.values[2 * point];
        sum[1] += map.values[2 * point + 1];
    }
    const auto count = static_cast<double>(map.rows);
    const std::array mean{static_cast<float>(sum[0] / count), static_cast<float>(sum[1] / count)};
    for (std::size_t point = 0; point < map.rows; ++point) {
        map.values[2 * point] -= mean[0];
        map.values[2 * point + 1] -= mean[1];
    }
    return std::sqrt(dotProduct(map.values, map.values) / count);
}

void scale(Matrix& map, double factor) {
    for (float& value : map.values) {
        value = static_cast<float>(value * factor);
    }
}

} // namespace

double optimizeTsne(const Affinities& affinities, Matrix& map, std::int64_t iterations, std::uint64_t seed,
                    const Job& job, const MapObserver& observer) {
    constexpr double startRadius = 1e-4;
    scale(map, startRadius / centre(map));
    Random random(seed, 0);
    for (float& value : map.values) {
        value += static_cast<float>(0.01 * startRadius * random.normal());
    }
    Descent descent(affinities, map);
    for (std::int64_t iteration = 0; iteration < iterations; ++iteration) {
        job.advance("t-SNE", iteration, iterations);
        if (observer && iteration % iterationsPerFrame == 0) {
            observer(map);
        }
        if (iteration == iterations / 3) {
            descent.stop();
        }
        descent.step(iteration < iterations / 3 ? earlyExaggeration : 1);
        // Exaggeration shrinks a map without clusters until floats could no longer tell its points apart.
        if (const double radius = centre(map); radius > 0 && radius < startRadius / 10) {
            scale(map, startRadius / radius);
        }
    }
    return descent.divergence();
}

} // namespace crosscap
