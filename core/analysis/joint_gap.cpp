#include "analysis/joint_gap.h"

#include "features/joint_space.h"
#include "training/experiment.h"

#include <algorithm>
#include <cmath>

namespace crosscap {
namespace {

constexpr std::size_t mostWorstCovered = 24;

struct JointDraw {
    GapVectors pictures;
    GapVectors sentences;
};

JointDraw drawJoint(const Workspace& workspace, GapOptions options, const Job& job) {
    options.encoders["encoder.sentence"] =
        jointEncoderOf(workspaceEncoders(workspace, options.encoders), workspace.folder(), job);
    JointDraw draw{drawVectors(workspace, {GapSpace::Kind::JointPictures}, options, SampleSizes::Capped, job),
                   drawVectors(workspace, {GapSpace::Kind::Linguistic}, options, SampleSizes::Equal, job)};
    for (GapPoint& point : draw.sentences.sample.points) {
        point.asSentence = true;
    }
    return draw;
}

GapVectors joinedDraw(const JointDraw& draw) {
    std::map<GapPoint, std::span<const float>> points;
    GapVectors result{draw.pictures.sample};
    GapSample& sample = result.sample;
    for (const GapVectors* part : {&draw.pictures, &draw.sentences}) {
        for (std::size_t row = 0; row < part->vectors.rows; ++row) {
            points[part->sample.points[row]] = part->vectors.row(row);
            sample.width = part->vectors.columns;
            sample.encoder = part->sample.encoder;
        }
    }
    std::ranges::copy_if(
        draw.sentences.sample.notes, std::back_inserter(sample.notes),
        [&](const std::string& note) { return !contains(draw.pictures.sample.notes, note); });
    sample.space = {GapSpace::Kind::Joint};
    sample.points.clear();
    result.vectors = Matrix(points.size(), sample.width);
    for (const auto& [point, vector] : points) {
        std::ranges::copy(vector, result.vectors.row(sample.points.size()).begin());
        sample.points.push_back(point);
    }
    return result;
}

void centreAndNormalize(Matrix& vectors) {
    std::vector<float> mean(vectors.columns);
    for (std::size_t row = 0; row < vectors.rows; ++row) {
        std::ranges::transform(mean, vectors.row(row), mean.begin(), [&](float sum, float value) {
            return sum + value / static_cast<float>(vectors.rows);
        });
    }
    for (std::size_t row = 0; row < vectors.rows; ++row) {
        const std::span<float> values = vectors.row(row);
        std::ranges::transform(values, mean, values.begin(), std::minus());
        const float length = std::max(std::sqrt(cosine(values, values)), 1e-6F);
        std::ranges::transform(values, values.begin(), [&](float value) { return value / length; });
    }
}

std::optional<CoverageCell> coverageOf(const JointDraw& draw, std::size_t ofSentences,
                                       std::size_t ofPictures) {
    const std::vector<std::size_t> sentences = draw.sentences.sample.indicesOf(ofSentences);
    const std::vector<std::size_t> pictures = draw.pictures.sample.indicesOf(ofPictures);
    if (sentences.empty() || pictures.empty()) {
        return std::nullopt;
    }
    CoverageCell cell;
    for (const std::size_t picture : pictures) {
        CoveredPicture& best =
            cell.worst.emplace_back(CoveredPicture{draw.pictures.sample.points[picture], {}, -1});
        for (const std::size_t sentence : sentences) {
            const GapPoint& point = draw.sentences.sample.points[sentence];
            const float value =
                cosine(draw.pictures.vectors.row(picture), draw.sentences.vectors.row(sentence));
            if (value > best.cosine && (ofSentences != ofPictures || point.row != best.picture.row)) {
                best = {best.picture, point, value};
            }
        }
        cell.meanCosine += best.cosine / static_cast<double>(pictures.size());
    }
    std::ranges::stable_sort(cell.worst, {}, &CoveredPicture::cosine);
    cell.worst.resize(std::min(cell.worst.size(), mostWorstCovered));
    return cell;
}

} // namespace

Coverage measureCoverage(const Workspace& workspace, const GapOptions& options, const Job& job) {
    const JointDraw draw = drawJoint(workspace, options, job);
    Coverage coverage{joinedDraw(draw).sample};
    const std::size_t domains = coverage.sample.domains.size();
    for (std::size_t ofSentences = 0; ofSentences < domains; ++ofSentences) {
        coverage.sentences =
            std::max(coverage.sentences, draw.sentences.sample.indicesOf(ofSentences).size());
        auto& row = coverage.cells.emplace_back();
        for (std::size_t ofPictures = 0; ofPictures < domains; ++ofPictures) {
            job.throwIfStopped();
            row.push_back(coverageOf(draw, ofSentences, ofPictures));
        }
    }
    return coverage;
}

GapVectors jointMapVectors(const Workspace& workspace, const GapOptions& options, const Job& job) {
    JointDraw draw = drawJoint(workspace, options, job);
    centreAndNormalize(draw.pictures.vectors);
    centreAndNormalize(draw.sentences.vectors);
    return joinedDraw(draw);
}

} // namespace crosscap
