#include "gap/neighbours.h"

#include "gap/clusters.h"
#include "gap/linear_algebra.h"
#include "support/parallel.h"
#include "support/vectorized.h"

#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <mutex>
#include <numeric>

namespace crosscap {
namespace {

constexpr std::size_t queryBlock = 256;
constexpr std::size_t pointBlock = 512;
constexpr std::uint32_t nobody = std::numeric_limits<std::uint32_t>::max();
constexpr std::string_view task = "Finding neighbours";

/// Writes to `keys` the points whose distance is within `limit`, and returns how many. A key orders by
/// distance and then by index.
CROSSCAP_VECTORIZED std::size_t keysWithin(float limit, float norm, const float* dots, const float* norms,
                                           std::span<const std::uint32_t> indices, std::uint64_t* keys) {
    std::array<float, pointBlock> distances;
    int within = 0;
#pragma omp simd reduction(+ : within)
    for (std::size_t point = 0; point < indices.size(); ++point) {
        const float distance = norm + norms[point] - 2 * dots[point];
        distances[point] = distance > 0 ? distance : 0;
        within += distance <= limit ? 1 : 0;
    }
    std::size_t count = 0;
    for (std::size_t point = 0; count < static_cast<std::size_t>(within); ++point) {
        keys[count] = std::uint64_t{std::bit_cast<std::uint32_t>(distances[point])} << 32U | indices[point];
        count += distances[point] <= limit ? 1 : 0;
    }
    return count;
}

/// Moves the `count` smallest keys to the front, the largest of them last. Unlike std::nth_element it
/// partitions without branches, which matters for keys in random order.
void selectSmallest(std::vector<std::uint64_t>& keys, std::size_t count) {
    std::size_t low = 0;
    std::size_t high = keys.size();
    for (int round = 0; round < 32 && high - low > 8; ++round) {
        std::swap(keys[low + (high - low) / 2], keys[high - 1]);
        const std::uint64_t pivot = keys[high - 1];
        std::size_t split = low;
        for (std::size_t index = low; index < high; ++index) {
            const std::uint64_t key = keys[index];
            keys[index] = keys[split];
            keys[split] = key;
            split += key <= pivot ? 1 : 0;
        }
        if (split == count) {
            return;
        }
        high = split > count ? split - 1 : high;
        low = split > count ? low : split;
    }
    std::nth_element(keys.data() + low, keys.data() + count - 1, keys.data() + high);
}

/// The nearest points that one query has met. The outcome does not depend on the order of meeting them.
class Candidates {
public:
    Candidates(std::size_t count, float norm, std::uint32_t excluded)
        : count_(count), norm_(norm), excluded_(excluded) {}

    /// At most `pointBlock` points, with their dot products with the query and their squared norms.
    void meet(std::span<const std::uint32_t> indices, const float* dots, const float* norms) {
        std::array<std::uint64_t, pointBlock> fresh;
        for (const std::uint64_t key :
             std::span(fresh).first(keysWithin(limit_, norm_, dots, norms, indices, fresh.data()))) {
            if (static_cast<std::uint32_t>(key) != excluded_) {
                keys_.push_back(key);
            }
        }
        if (keys_.size() >= 2 * count_) {
            selectSmallest(keys_, count_);
            keys_.resize(count_);
            limit_ = neighbour(keys_.back()).squaredDistance;
        }
    }

    bool hasEnough() const { return keys_.size() >= count_; }

    void write(Neighbour* nearest) {
        selectSmallest(keys_, count_);
        keys_.resize(count_);
        std::ranges::sort(keys_);
        std::ranges::transform(keys_, nearest, neighbour);
    }

private:
    static Neighbour neighbour(std::uint64_t key) {
        return {std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32U)),
                static_cast<std::uint32_t>(key)};
    }

    std::size_t count_;
    float norm_;
    std::uint32_t excluded_;
    float limit_ = std::numeric_limits<float>::infinity();
    std::vector<std::uint64_t> keys_;
};

Matrix kMeans(const Matrix& points, std::size_t cellCount, std::uint64_t seed, const Job& job) {
    const Matrix training = selectRows(points, sampleIndices(points.rows, 32 * cellCount, seed));
    return refinedCentres(training, selectRows(training, sampleIndices(training.rows, cellCount, seed)), 5,
                          job);
}

/// Sets `result.recall`, and returns how many of its nearest cells each point must search.
std::size_t chooseProbes(const Matrix& points, const Neighbours& cells, std::uint64_t seed,
                         Neighbours& result, const Job& job) {
    const std::vector<std::size_t> sample = sampleIndices(points.rows, 256, seed + 1);
    const Neighbours truth = exactNeighbours(selectRows(points, sample), points, result.count, sample, job);
    std::vector<double> foundAtRank(cells.count + 1);
    for (std::size_t query = 0; query < sample.size(); ++query) {
        const auto ranked = cells.of(sample[query]);
        for (const Neighbour& neighbour : truth.of(query)) {
            ++foundAtRank[std::ranges::find(ranked, cells.of(neighbour.index)[0].index, &Neighbour::index) -
                          ranked.begin()];
        }
    }
    std::size_t probes = 0;
    for (result.recall = 0; probes < cells.count && result.recall < 0.97; ++probes) {
        result.recall += foundAtRank[probes] / static_cast<double>(truth.found.size());
    }
    return probes;
}

/// Copies rows, with padding to a multiple of 32 rows so that products come in few shapes.
void gather(const Matrix& points, std::span<const std::uint32_t> rows, Matrix& gathered) {
    reshape(gathered, blockCount(rows.size(), 32) * 32, points.columns);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::ranges::copy(points.row(rows[row]), gathered.row(row).begin());
    }
}

std::span<const std::uint32_t> blockOf(std::span<const std::uint32_t> all, std::size_t first,
                                       std::size_t size) {
    return all.subspan(first, std::min(size, all.size() - first));
}

/// Searches the cells for some of the points at a time, which bounds the memory of their candidates.
class CellSearch {
public:
    CellSearch(const Matrix& points, const Neighbours& cells, std::size_t cellCount, std::size_t probes)
        : points_(points), norms_(squaredNorms(points)), cells_(cells), members_(cellCount), probes_(probes) {
        for (std::uint32_t point = 0; point < points.rows; ++point) {
            members_[cells.of(point)[0].index].push_back(point);
        }
    }

    void run(Neighbours& result, const Job& job) {
        constexpr std::size_t chunkSize = 16384;
        std::vector<std::uint32_t> order;
        for (const auto& members : members_) {
            append(order, members);
        }
        std::vector<std::size_t> unanswered;
        for (std::size_t first = 0; first < order.size(); first += chunkSize) {
            job.advance(task, first, order.size());
            const auto chunk = blockOf(order, first, chunkSize);
            std::vector<Candidates> candidates;
            for (const std::uint32_t point : chunk) {
                candidates.emplace_back(result.count, norms_[point], point);
            }
            // A point's own cell comes first, since it sets a tight limit for the rest.
            searchRanks(chunk, 0, 1, candidates, job);
            searchRanks(chunk, 1, probes_, candidates, job);
            parallelFor(chunk.size(), [&](std::size_t query) {
                if (candidates[query].hasEnough()) {
                    candidates[query].write(&result.found[chunk[query] * result.count]);
                }
            });
            for (std::size_t query = 0; query < chunk.size(); ++query) {
                if (!candidates[query].hasEnough()) {
                    unanswered.push_back(chunk[query]);
                }
            }
        }
        const Neighbours rest =
            exactNeighbours(selectRows(points_, unanswered), points_, result.count, unanswered, {job.stop});
        for (std::size_t query = 0; query < unanswered.size(); ++query) {
            std::ranges::copy(rest.of(query), &result.found[unanswered[query] * result.count]);
        }
    }

private:
    void searchRanks(std::span<const std::uint32_t> chunk, std::size_t firstRank, std::size_t endRank,
                     std::vector<Candidates>& candidates, const Job& job) {
        std::vector<std::vector<std::uint32_t>> visitors(members_.size());
        for (std::uint32_t query = 0; query < chunk.size(); ++query) {
            for (std::size_t rank = firstRank; rank < endRank; ++rank) {
                visitors[cells_.of(chunk[query])[rank].index].push_back(query);
            }
        }
        parallelFor(members_.size(), [&](std::size_t cell) {
            for (std::size_t first = 0; first < members_[cell].size() && !visitors[cell].empty();
                 first += pointBlock) {
                job.throwIfStopped();
                visit(blockOf(members_[cell], first, pointBlock), visitors[cell], chunk, candidates);
            }
        });
    }

    void visit(std::span<const std::uint32_t> members, std::span<const std::uint32_t> visitors,
               std::span<const std::uint32_t> chunk, std::vector<Candidates>& candidates) {
        thread_local Matrix memberRows;
        thread_local Matrix queryRows;
        thread_local Matrix dots;
        gather(points_, members, memberRows);
        std::vector<float> norms = mapped(members, [&](std::uint32_t point) { return norms_[point]; });
        for (std::size_t first = 0; first < visitors.size(); first += queryBlock) {
            const auto queries = blockOf(visitors, first, queryBlock);
            const std::vector<std::uint32_t> rows =
                mapped(queries, [&](std::uint32_t query) { return chunk[query]; });
            gather(points_, rows, queryRows);
            dotProducts(queryRows, memberRows, dots);
            for (std::size_t row = 0; row < queries.size(); ++row) {
                const std::scoped_lock lock(locks_[queries[row] % locks_.size()]);
                candidates[queries[row]].meet(members, dots.row(row).data(), norms.data());
            }
        }
    }

    const Matrix& points_;
    std::vector<float> norms_;
    const Neighbours& cells_;
    std::vector<std::vector<std::uint32_t>> members_;
    std::size_t probes_;
    std::array<std::mutex, 1024> locks_;
};

} // namespace

Neighbours exactNeighbours(const Matrix& queries, const Matrix& points, std::size_t count,
                           std::span<const std::size_t> excluded, const Job& job) {
    Neighbours result{count, std::vector<Neighbour>(queries.rows * count)};
    const std::vector<float> queryNorms = squaredNorms(queries);
    const std::vector<float> norms = squaredNorms(points);
    std::vector<std::uint32_t> indices(points.rows);
    std::iota(indices.begin(), indices.end(), 0);
    std::atomic<std::size_t> done = 0;
    parallelFor(blockCount(queries.rows, queryBlock), [&](std::size_t block) {
        const std::size_t firstQuery = block * queryBlock;
        const MatrixView rows(queries, firstQuery, queryBlock);
        std::vector<Candidates> candidates;
        for (std::size_t query = firstQuery; query < firstQuery + rows.rows; ++query) {
            candidates.emplace_back(count, queryNorms[query], excluded.empty() ? nobody : excluded[query]);
        }
        Matrix dots;
        for (std::size_t first = 0; first < points.rows; first += pointBlock) {
            job.throwIfStopped();
            dotProducts(rows, {points, first, pointBlock}, dots);
            for (std::size_t row = 0; row < rows.rows; ++row) {
                candidates[row].meet(blockOf(indices, first, pointBlock), dots.row(row).data(),
                                     &norms[first]);
            }
        }
        for (std::size_t row = 0; row < rows.rows; ++row) {
            candidates[row].write(&result.found[(firstQuery + row) * count]);
        }
        job.report(task, done += rows.rows, queries.rows);
    });
    return result;
}

Neighbours approximateNeighbours(const Matrix& points, std::size_t count, std::uint64_t seed,
                                 const Job& job) {
    const Job silent{job.stop};
    job.advance(task, 0, points.rows);
    const std::size_t cellCount = blockCount(points.rows, 256);
    const Neighbours cells = exactNeighbours(points, kMeans(points, cellCount, seed, silent),
                                             std::min<std::size_t>(cellCount, 64), {}, silent);
    Neighbours result{count, std::vector<Neighbour>(points.rows * count)};
    const std::size_t probes = chooseProbes(points, cells, seed, result, silent);
    CellSearch(points, cells, cellCount, probes).run(result, job);
    return result;
}

Neighbours nearestNeighbours(const Matrix& points, std::size_t count, std::uint64_t seed, const Job& job) {
    if (points.rows > 8192) {
        return approximateNeighbours(points, count, seed, job);
    }
    return exactNeighbours(points, points, count, firstIndices(points.rows), job);
}

std::vector<ClosePair> closestPairs(Matrix first, Matrix second, std::size_t count, const Job& job) {
    std::array sides{std::move(first), std::move(second)};
    const double scale = standardize(sides);
    // With this many choices each, no row can have lost all of them before the list is full.
    const Neighbours nearest = exactNeighbours(sides[0], sides[1], std::min(count, sides[1].rows), {}, job);
    std::vector<ClosePair> choices;
    for (std::size_t row = 0; row < sides[0].rows; ++row) {
        for (const Neighbour& neighbour : nearest.of(row)) {
            choices.push_back({row, neighbour.index, neighbour.squaredDistance});
        }
    }
    std::ranges::stable_sort(choices, {}, &ClosePair::distance);
    std::vector<ClosePair> pairs;
    for (ClosePair& choice : choices) {
        if (pairs.size() < count && std::ranges::none_of(pairs, [&](const ClosePair& pair) {
                return pair.first == choice.first || pair.second == choice.second;
            })) {
            choice.distance =
                scale * std::sqrt(squaredDistance(sides[0].row(choice.first), sides[1].row(choice.second)));
            pairs.push_back(choice);
        }
    }
    // The exact distances can order near ties otherwise than the dot products did.
    std::ranges::stable_sort(pairs, {}, &ClosePair::distance);
    return pairs;
}

} // namespace crosscap
