#include "gap/clusters.h"

#include "gap/neighbours.h"
#include "gap/rows.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/strings.h"

namespace crosscap {
namespace {

/// Arthur and Vassilvitskii 2007: each next centre is drawn by its squared distance from the nearest so far.
Matrix spreadCentres(const Matrix& points, std::size_t count) {
    Random random(0);
    std::vector<std::size_t> chosen{random.below(points.rows)};
    std::vector<double> distances(points.rows, std::numeric_limits<double>::infinity());
    std::vector<double> sums(points.rows);
    while (chosen.size() < count) {
        for (std::size_t point = 0; point < points.rows; ++point) {
            distances[point] =
                std::min(distances[point], squaredDistance(points.row(point), points.row(chosen.back())));
        }
        std::partial_sum(distances.begin(), distances.end(), sums.begin());
        const auto drawn = std::ranges::upper_bound(sums, random.uniform() * sums.back());
        if (drawn == sums.end()) { // every point is a centre
            break;
        }
        chosen.push_back(drawn - sums.begin());
    }
    return selectRows(points, chosen);
}

std::string telltaleName(const WordTally& inside, WordTally others) {
    constexpr std::size_t mostWords = 3;
    for (const auto& [word, count] : inside.counts) {
        others.counts.at(word) -= count;
    }
    others.total -= inside.total;
    std::vector<std::string> words;
    for (const WordContrast& contrast : contrastWords(inside, others) | std::views::take(mostWords)) {
        if (contrast.firstShare > 0) {
            words.push_back(contrast.word);
        }
    }
    return words.empty() ? "unnamed" : joined(words, ", ");
}

} // namespace

Matrix refinedCentres(const Matrix& points, Matrix centres, int rounds, const Job& job) {
    for (int round = 0; round < rounds; ++round) {
        const Neighbours nearest = exactNeighbours(points, centres, 1, {}, job);
        std::vector<float> sizes(centres.rows);
        for (std::size_t point = 0; point < points.rows; ++point) {
            const std::size_t cell = nearest.of(point)[0].index;
            const float weight = 1 / ++sizes[cell];
            std::ranges::transform(centres.row(cell), points.row(point), centres.row(cell).begin(),
                                   [&](float mean, float value) { return mean + weight * (value - mean); });
        }
    }
    return centres;
}

std::vector<Cluster> namedClusters(Matrix points, const std::vector<std::vector<std::string>>& words,
                                   std::size_t count, const Job& job) {
    constexpr int rounds = 12;
    if (points.rows < 2 || standardize({&points, 1}) == 0) {
        return {};
    }
    const Matrix centres = refinedCentres(points, spreadCentres(points, count), rounds, job);
    const Neighbours nearest = exactNeighbours(points, centres, 1, {}, job);
    std::vector<Cluster> clusters(centres.rows);
    std::vector<WordTally> tallies(centres.rows);
    WordTally all;
    for (std::size_t point = 0; point < points.rows; ++point) {
        const std::size_t cluster = nearest.of(point)[0].index;
        clusters[cluster].points.push_back(point);
        for (const std::string& word : words[point]) {
            tallies[cluster].add(word);
            all.add(word);
        }
    }
    parallelFor(clusters.size(),
                [&](std::size_t cluster) { clusters[cluster].name = telltaleName(tallies[cluster], all); });
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.points.empty(); });
    std::vector<std::string> taken;
    for (Cluster& cluster : clusters) {
        cluster.name = taken.emplace_back(freeName(cluster.name, taken));
    }
    return clusters;
}

} // namespace crosscap
