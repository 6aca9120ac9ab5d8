#include "analysis/domain_gap.h"

#include "analysis/joint_gap.h"
#include "gap/rows.h"
#include "text/visual_words.h"

#include <algorithm>
#include <cmath>

namespace crosscap {
namespace {

constexpr std::size_t mostExamples = 24;
constexpr std::size_t mostTelltales = 30;
constexpr std::size_t mostCloudWords = 60;

std::vector<TypicalPoint> typicalPoints(const GapMatrix& matrix, std::size_t own, std::size_t other) {
    const std::vector<std::size_t> indices = matrix.sample.indicesOf(own);
    std::vector<TypicalPoint> points(indices.size());
    for (std::size_t index = 0; index < indices.size(); ++index) {
        points[index] = {matrix.sample.points[indices[index]], matrix.mmd.cells[own][other].witness[index]};
    }
    std::ranges::stable_sort(points, std::greater(), &TypicalPoint::witness);
    points.resize(std::min(points.size(), mostExamples));
    return points;
}

std::vector<NearPoints> nearPoints(const Workspace& workspace, const GapMatrix& matrix, std::size_t first,
                                   std::size_t second, const Job& job) {
    const GapVectors drawn =
        drawVectors(workspace, matrix.sample.space, matrix.options, SampleSizes::Equal, job);
    if (drawn.sample.points != matrix.sample.points) {
        throw InputError("the domains have changed since their gap was measured");
    }
    const std::vector<std::size_t> firstRows = drawn.sample.indicesOf(first);
    const std::vector<std::size_t> secondRows = drawn.sample.indicesOf(second);
    std::vector<NearPoints> pairs;
    for (const ClosePair& pair : closestPairs(selectRows(drawn.vectors, firstRows),
                                              selectRows(drawn.vectors, secondRows), mostExamples, job)) {
        pairs.push_back({drawn.sample.points[firstRows[pair.first]],
                         drawn.sample.points[secondRows[pair.second]], pair.distance});
    }
    return pairs;
}

struct DomainWords {
    WordTally tokens;
    WordTally visual;

    void add(const std::string& caption) {
        const Tokens words = tokenize(caption);
        for (const std::string& word : words) {
            tokens.add(word);
        }
        for (const VisualWord& word : visualWords(words)) {
            visual.add(word.lemma);
        }
    }
};

DomainWords wordsOf(const GapSample& sample, std::size_t domain, const Job& job) {
    DomainWords words;
    for (const std::size_t index : sample.indicesOf(domain)) {
        job.throwIfStopped();
        if (const Item* item = sample.item(sample.points[index])) {
            for (const std::string& caption : item->captions) {
                words.add(caption);
            }
        } else {
            words.add(sample.caption(sample.points[index]));
        }
    }
    return words;
}

} // namespace

std::vector<std::string> GapMatrix::notes() const {
    std::vector<std::string> all = sample.notes;
    append(all, mmd.notes);
    return all;
}

GapMatrix measureGap(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                     const Job& job) {
    options.mmd.check();
    if ((options.domains.empty() ? workspace.domainNames() : options.domains).size() < 2) {
        throw InputError("a gap needs at least 2 domains");
    }
    GapVectors drawn = drawVectors(workspace, space, options, SampleSizes::Equal, job);
    GapMatrix result{options, std::move(drawn.sample)};
    const std::size_t domainCount = result.sample.domains.size();
    std::vector<std::size_t> present;
    std::vector<Matrix> samples;
    for (std::size_t domain = 0; domain < domainCount; ++domain) {
        if (const std::vector<std::size_t> rows = result.sample.indicesOf(domain); !rows.empty()) {
            present.push_back(domain);
            samples.push_back(selectRows(drawn.vectors, rows));
        }
    }
    drawn.vectors = {};
    std::vector cells(domainCount, std::vector<MmdCell>(domainCount, {NAN, NAN, NAN, NAN}));
    if (present.size() >= 2) {
        result.sampleSize = samples.front().rows;
        result.mmd = maximumMeanDiscrepancy(std::move(samples), options.mmd, job);
        std::vector<double> triangle;
        for (std::size_t row = 0; row < present.size(); ++row) {
            for (std::size_t column = 0; column < present.size(); ++column) {
                const MmdCell& cell = cells[present[row]][present[column]] = result.mmd.cells[row][column];
                if (column > row) {
                    triangle.push_back(cell.mmd2);
                }
            }
        }
        result.variance = scaledVariance(triangle);
    }
    result.mmd.cells = std::move(cells);
    return result;
}

GapExplanation explainGap(const Workspace& workspace, const GapMatrix& matrix, std::size_t first,
                          std::size_t second, const Job& job) {
    if (first == second || std::isnan(matrix.mmd.cells.at(first).at(second).mmd2)) {
        throw InputError("there is no gap between " + matrix.sample.domains[first]->name + " and " +
                         matrix.sample.domains[second]->name + " to explain");
    }
    GapExplanation result{{first, second},
                          {typicalPoints(matrix, first, second), typicalPoints(matrix, second, first)},
                          nearPoints(workspace, matrix, first, second, job)};
    job.advance("Counting words", 0, 0);
    const DomainWords firstWords = wordsOf(matrix.sample, first, job);
    const DomainWords secondWords = wordsOf(matrix.sample, second, job);
    if (firstWords.tokens.total == 0 || secondWords.tokens.total == 0) {
        return result;
    }
    const std::vector<WordContrast> words = contrastWords(firstWords.tokens, secondWords.tokens);
    for (std::size_t rank = 0; rank < std::min(words.size(), mostTelltales); ++rank) {
        if (words[rank].score > 0) {
            result.telltales[0].push_back(words[rank]);
        }
        if (const WordContrast& word = words[words.size() - 1 - rank]; word.score < 0) {
            result.telltales[1].push_back(word);
        }
    }
    result.venn = vennWords(firstWords.visual, secondWords.visual, mostCloudWords);
    return result;
}

GapMap mapDomains(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                  const ProjectionOptions& projection, const Job& job, const GapMapObserver& observer) {
    projection.check();
    GapVectors drawn = space.kind == GapSpace::Kind::Joint
                           ? jointMapVectors(workspace, options, job)
                           : drawVectors(workspace, space, options, SampleSizes::Capped, job);
    const auto sample = std::make_shared<const GapSample>(std::move(drawn.sample));
    const MapObserver show = [&](const Matrix& map) {
        if (observer) {
            observer(sample, map);
        }
    };
    return {sample,
            cachedProjection(std::move(drawn.vectors), projection, workspace.cacheFolder(), job, show)};
}

std::vector<GapPoint> findCaptions(const GapSample& sample, const std::string& phrase, const Job& job) {
    const Tokens wanted = tokenize(phrase);
    std::vector<GapPoint> found;
    for (const GapPoint& point : sample.points) {
        job.throwIfStopped();
        const Tokens tokens = tokenize(sample.caption(point));
        if (!std::ranges::search(tokens, wanted).empty()) {
            found.push_back(point);
        }
    }
    return found;
}

} // namespace crosscap
