#include "gap/clusters.h"

#include "gap/neighbours.h"
#include "gap/rows.h"
#include "support/parallel.h"
#include "support/random.h"
#include "support/strings.h"

#include <set>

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

std::vector<std::string> telltaleWords(const WordTally& inside, WordTally others) {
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
    return words;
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
    std::vector<std::vector<std::size_t>> members(centres.rows);
    std::vector<WordTally> tallies(centres.rows);
    WordTally all;
    for (std::size_t point = 0; point < points.rows; ++point) {
        const std::size_t cluster = nearest.of(point)[0].index;
        members[cluster].push_back(point);
        for (const std::string& word : words[point]) {
            tallies[cluster].add(word);
            all.add(word);
        }
    }
    std::vector<std::vector<std::string>> telltales(members.size());
    parallelFor(members.size(),
                [&](std::size_t cluster) { telltales[cluster] = telltaleWords(tallies[cluster], all); });
    std::map<std::set<std::string>, Cluster> byWords;
    for (std::size_t cluster = 0; cluster < members.size(); ++cluster) {
        const std::vector<std::string>& own = telltales[cluster];
        Cluster& merged = byWords[{own.begin(), own.end()}];
        merged.name = own.empty() ? "unnamed" : joined(own, ", ");
        append(merged.points, members[cluster]);
        std::ranges::sort(merged.points);
    }
    std::vector<Cluster> clusters = mapped(std::views::values(byWords), std::identity());
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.points.empty(); });
    return clusters;
}

} // namespace crosscap
