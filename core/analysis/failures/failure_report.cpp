#include "analysis/failures/failure_report.h"

#include "analysis/failures/chance.h"
#include "analysis/failures/loss_parts.h"
#include "analysis/failures/picture_kinds.h"
#include "evaluation/evaluation_comparison.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

/// Empty unless a model wrote the captions.
std::vector<double> confidencesOf(const Evaluation& evaluation) {
    if (std::ranges::all_of(evaluation.images,
                            [](const EvaluatedImage& image) { return image.caption.words.empty(); })) {
        return {};
    }
    return mapped(evaluation.images, [](const EvaluatedImage& image) {
        const std::vector<float> ofWords = mapped(image.caption.words, &WordChoice::probability);
        return std::reduce(ofWords.begin(), ofWords.end(), 0.0) / std::max<double>(1, ofWords.size());
    });
}

std::vector<double> judged(const Evaluation& evaluation, const std::string& key) {
    std::vector<double> scores = evaluation.sheet.tallies().contains(key)
                                     ? scoresOfImages(evaluation.sheet, key)
                                 : key == confidenceKey ? confidencesOf(evaluation)
                                                        : std::vector<double>();
    if (scores.empty()) {
        throw InputError(fmt::format(
            "the captions of '{}' on {} have no CIDEr-D, no ImageText and no probabilities to judge them by",
            evaluation.run, evaluation.domain));
    }
    return scores;
}

ScoreSheet sheetAt(const std::vector<double>& scores, const ImagePlaces& places, const std::string& key) {
    std::vector<double> tally;
    for (const std::size_t place : places) {
        tally.insert(tally.end(), {scores[place], 1});
    }
    ScoreSheet sheet(places.size());
    sheet.set(key, std::move(tally));
    return sheet;
}

/// `attained` is each image's score as a share of what it could get. Where references disagree every caption
/// scores low, and that is no failure of the run.
void scoreKinds(FailureReport& report, const std::vector<double>& attained,
                const std::vector<double>& confidences, const Job& job) {
    constexpr double mostOfUsual = 0.75;
    const double usual = meanAt(attained, firstIndices(attained.size()));
    const std::vector<bool> low = rankLow(report.kinds, attained, job);
    for (std::size_t index = 0; index < report.kinds.size(); ++index) {
        job.advance("Scoring the kinds of picture", static_cast<std::int64_t>(index),
                    std::ssize(report.kinds));
        PictureKind& kind = report.kinds[index];
        const ScoreSheet sheet = sheetAt(report.scores, kind.images, report.key);
        kind.score = meanAt(report.scores, kind.images);
        kind.interval = bootstrapIntervals({&sheet, 1}, {job.stop}).at(report.key);
        kind.standsOut = low[index] && meanAt(attained, kind.images) < mostOfUsual * usual;
        if (!confidences.empty()) {
            kind.confidence = meanAt(confidences, kind.images);
        }
    }
    // Of two that score alike, the larger says more.
    std::ranges::stable_sort(report.kinds, {}, [](const PictureKind& kind) {
        return std::pair(kind.score, -std::ssize(kind.images));
    });
}

void addLeads(FailureReport& report, const std::vector<double>& others, const Job& job) {
    const auto leadAt = [&](const ImagePlaces& places) {
        const ScoreSheet own = sheetAt(report.scores, places, report.key);
        const ScoreSheet other = sheetAt(others, places, report.key);
        return pairedTest({&own, 1}, {&other, 1}, {job.stop}).at(report.key);
    };
    const ImagePlaces all = firstIndices(others.size());
    report.lead = leadAt(all);
    const std::vector<bool> clear = differFromZero(
        report.kinds, mapped(all, [&](std::size_t image) { return report.scores[image] - others[image]; }),
        job);
    for (std::size_t index = 0; index < report.kinds.size(); ++index) {
        report.kinds[index].lead = leadAt(report.kinds[index].images);
        report.kinds[index].leadIsClear = clear[index];
    }
}

/// Both have the same images.
FailureReport analysed(const Workspace& workspace, const Evaluation& evaluation, const Evaluation* against,
                       MayDownload mayDownload, const Job& job) {
    FailureReport report{.run = evaluation.run,
                         .domain = evaluation.domain,
                         .key = evaluation.scores.empty() ? confidenceKey : mainKey(evaluation.scores),
                         .images = evaluation.images,
                         .notes = evaluation.imageNotes};
    report.scores = judged(evaluation, report.key);
    report.score = meanAt(report.scores, firstIndices(report.scores.size()));
    const std::vector<CaptionReading> readings = readCaptions(report.images, job);
    std::vector<double> attained = report.scores;
    if (report.key == ciderKey) {
        const Attainable attainable = measureLoss(evaluation, readings, report.scores, job);
        report.loss = attainable.loss;
        std::ranges::transform(attained, attainable.ofImages, attained.begin(),
                               [](double score, double most) { return most > 0 ? score / most : 1; });
    }
    addKindsFromData(report, workspace, readings, job);
    addKindsFromPictures(report, workspace, readings, mayDownload, job);
    scoreKinds(report, attained, confidencesOf(evaluation), job);
    addWordFaults(report, readings);
    if (against != nullptr) {
        report.against = against->run;
        addLeads(report, judged(*against, report.key), job);
        report.changes = wordChanges(readings, readCaptions(against->images, job));
    }
    append(report.notes, evaluation.flags());
    return report;
}

} // namespace

FailureReport findFailures(const Workspace& workspace, const Evaluation& evaluation,
                           const Evaluation* against, MayDownload mayDownload, const Job& job) {
    if (against == nullptr) {
        return analysed(workspace, evaluation, nullptr, mayDownload, job);
    }
    checkComparable(evaluation, *against);
    std::vector<std::string> shared;
    std::ranges::set_intersection(mapped(evaluation.images, &EvaluatedImage::id),
                                  mapped(against->images, &EvaluatedImage::id), std::back_inserter(shared));
    if (shared.empty()) {
        throw InputError("the runs were scored on different images, and share none");
    }
    const Evaluation other = restrictedTo(*against, shared, job);
    FailureReport report =
        analysed(workspace, restrictedTo(evaluation, shared, job), &other, mayDownload, job);
    if (shared.size() < std::max(evaluation.images.size(), against->images.size())) {
        report.notes.push_back(
            fmt::format("Both runs were scored again on the {} images that they share.", shared.size()));
    }
    return report;
}

} // namespace crosscap
