#include "gap/affinities.h"

#include "gap/rows.h"
#include "support/parallel.h"
#include "support/vectorized.h"

#include <cmath>
#include <numeric>

namespace crosscap {
namespace {

struct Entry {
    std::uint32_t column;
    float weight;
};

/// Fills `weights` with exp(-precision * distance), scaled to sum to 1, and returns their entropy.
CROSSCAP_VECTORIZED double conditionalWeights(std::span<const float> distances, float precision,
                                              float* weights) {
    float sum = 0;
    float energy = 0;
#pragma omp simd reduction(+ : sum, energy)
    for (std::size_t index = 0; index < distances.size(); ++index) {
        weights[index] = expOfNegative(precision * distances[index]);
        sum += weights[index];
        energy += weights[index] * distances[index];
    }
#pragma omp simd
    for (std::size_t index = 0; index < distances.size(); ++index) {
        weights[index] /= sum;
    }
    return std::log(sum) + precision * energy / sum;
}

/// One point's conditional probabilities in order of column, by bisection on the precision's logarithm.
void conditionalRow(std::span<const Neighbour> neighbours, double perplexity, Entry* row) {
    const float nearest = neighbours.front().squaredDistance;
    const float range = neighbours.back().squaredDistance - nearest;
    const std::vector<float> distances = mapped(neighbours, [&](const Neighbour& neighbour) {
        return range > 0 ? (neighbour.squaredDistance - nearest) / range : 0;
    });
    std::vector<float> weights(neighbours.size());
    const double entropy = std::log(perplexity);
    float exponent = 16;
    for (int halving = 0; halving < 20; ++halving) {
        const float step = 16.0F / static_cast<float>(1 << halving);
        exponent +=
            conditionalWeights(distances, std::exp2(exponent), weights.data()) > entropy ? step : -step;
    }
    for (std::size_t index = 0; index < neighbours.size(); ++index) {
        row[index] = {neighbours[index].index, weights[index]};
    }
    std::ranges::sort(std::span(row, neighbours.size()), {}, &Entry::column);
}

/// Calls `take` with each entry of the sum of two sparse rows, both in order of column.
template <class Take>
void addRows(std::span<const Entry> first, std::span<const Entry> second, const Take& take) {
    auto other = second.begin();
    for (Entry entry : first) {
        for (; other != second.end() && other->column < entry.column; ++other) {
            take(*other);
        }
        if (other != second.end() && other->column == entry.column) {
            entry.weight += (other++)->weight;
        }
        take(entry);
    }
    std::for_each(other, second.end(), take);
}

} // namespace

Affinities jointAffinities(Neighbours neighbours, double perplexity) {
    const std::size_t width = neighbours.count;
    const std::size_t count = neighbours.found.size() / width;
    std::vector<Entry> outgoing(neighbours.found.size());
    parallelFor(count, [&](std::size_t point) {
        conditionalRow(neighbours.of(point), perplexity, &outgoing[point * width]);
    });
    neighbours = {};

    std::vector<std::size_t> starts(count + 1);
    for (const Entry& entry : outgoing) {
        ++starts[entry.column + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Entry> incoming(outgoing.size());
    std::vector<std::size_t> ends = starts;
    for (std::uint32_t point = 0; point < count; ++point) {
        for (const Entry& entry : std::span(outgoing).subspan(point * width, width)) {
            incoming[ends[entry.column]++] = {point, entry.weight};
        }
    }
    const auto forEachEntry = [&](std::size_t point, const auto& take) {
        addRows(std::span(outgoing).subspan(point * width, width),
                std::span(incoming).subspan(starts[point], ends[point] - starts[point]), take);
    };

    Affinities result{std::vector<std::size_t>(count + 1)};
    parallelFor(count, [&](std::size_t point) {
        std::size_t entries = 0;
        forEachEntry(point, [&](const Entry&) { ++entries; });
        result.rowStarts[point + 1] = blockCount(entries, Affinities::rowMultiple) * Affinities::rowMultiple;
    });
    std::partial_sum(result.rowStarts.begin(), result.rowStarts.end(), result.rowStarts.begin());
    result.columns.resize(result.rowStarts.back());
    result.weights.resize(result.rowStarts.back());
    parallelFor(count, [&](std::size_t point) {
        std::size_t place = result.rowStarts[point];
        forEachEntry(point, [&](const Entry& entry) {
            result.columns[place] = entry.column;
            // Negligible weights become 0, since they would give subnormal forces, which are slow.
            result.weights[place++] =
                entry.weight > 1e-12F ? entry.weight / static_cast<float>(2 * count) : 0;
        });
    });
    return result;
}

} // namespace crosscap
