#include "evaluation/evaluation_comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace crosscap {
namespace {

using Evaluations = std::vector<const Evaluation*>;

bool hasReferences(const Evaluation& evaluation) {
    return !evaluation.images.empty() && !evaluation.images.front().references.empty();
}

/// Its ImageText scores of some images, which unlike CIDEr-D do not depend on the other images.
ScoreSheet imageTextOf(const Evaluation& evaluation, const std::vector<std::string>& ids) {
    std::unordered_map<std::string_view, std::size_t> places;
    for (const EvaluatedImage& image : evaluation.images) {
        places.emplace(image.id, places.size());
    }
    ScoreSheet sheet(ids.size());
    for (const auto& [name, counts] : evaluation.sheet.tallies()) {
        if (name == imageTextKey || name == refImageTextKey) {
            std::vector<double> rows;
            for (const std::string& id : ids) {
                rows.insert(rows.end(), {counts[2 * places.at(id)], counts[2 * places.at(id) + 1]});
            }
            sheet.set(name, std::move(rows));
        }
    }
    return sheet;
}

bool haveSameReferences(const Evaluation& first, const Evaluation& other) {
    const auto references = [](const EvaluatedImage& image) { return std::tie(image.id, image.references); };
    return std::ranges::equal(first.images, other.images, {}, references, references);
}

std::vector<ScoreSheet> scoreSharedImages(const Evaluations& all, const Job& job) {
    std::unordered_map<std::string_view, std::vector<std::string>> captionsById;
    for (const Evaluation* evaluation : all) {
        for (const EvaluatedImage& image : evaluation->images) {
            captionsById[image.id].push_back(image.caption.text);
        }
    }
    std::vector<std::vector<std::string>> references;
    std::vector<std::string> ids;
    std::vector<std::vector<std::string>> captionsByRun(all.size());
    for (const EvaluatedImage& image : all.front()->images) {
        if (const std::vector<std::string>& captions = captionsById.at(image.id);
            captions.size() == all.size()) {
            ids.push_back(image.id);
            references.push_back(image.references);
            for (std::size_t run = 0; run < all.size(); ++run) {
                captionsByRun[run].push_back(captions[run]);
            }
        }
    }
    if (references.empty()) {
        throw InputError("the runs were scored on different images, and share none");
    }
    std::vector<ScoreSheet> sheets =
        mapped(all, [&](const Evaluation* one) { return imageTextOf(*one, ids); });
    if (hasReferences(*all.front())) {
        const CaptionScorer scorer(tokenizeAll(references), {.oneReference = all.front()->oneReference}, job);
        for (std::size_t run = 0; run < all.size(); ++run) {
            sheets[run].pool(scorer.score(tokenizeAll(captionsByRun[run]), job));
        }
    }
    return sheets;
}

} // namespace

void checkComparable(const Evaluation& first, const Evaluation& other) {
    if (first.domain != other.domain) {
        throw InputError(fmt::format("'{}' was scored on {} and '{}' on {}: compare them on one domain",
                                     first.run, first.domain, other.run, other.domain));
    }
    if (!first.scoringEncoder.empty() && !other.scoringEncoder.empty() &&
        first.scoringEncoder != other.scoringEncoder) {
        throw InputError(
            fmt::format("'{}' and '{}' have the ImageText of different encoders", first.run, other.run));
    }
    if (first.oneReference != other.oneReference) {
        throw InputError(fmt::format("only one of '{}' and '{}' was scored against one reference at a time",
                                     first.run, other.run));
    }
}

Evaluation restrictedTo(Evaluation evaluation, const std::vector<std::string>& ids, const Job& job) {
    const auto isOutside = [&](const EvaluatedImage& image) {
        return !std::ranges::binary_search(ids, image.id);
    };
    if (std::ranges::none_of(evaluation.images, isOutside)) {
        return evaluation;
    }
    const std::vector<EvaluatedImage> kept = filtered(evaluation.images, std::not_fn(isOutside));
    evaluation.sheet = imageTextOf(evaluation, mapped(kept, &EvaluatedImage::id));
    evaluation.images = kept;
    const auto references = mapped(kept, &EvaluatedImage::references);
    const auto texts = mapped(kept, [](const EvaluatedImage& image) { return image.caption.text; });
    const std::vector<Tokens> captions = tokenizeAll(texts);
    // ImageText's controls were those of all the images.
    const Controls before = std::exchange(evaluation.controls, {});
    if (hasReferences(evaluation)) {
        const CaptionScorer scorer(tokenizeAll(references), {.oneReference = evaluation.oneReference}, job);
        std::vector<Tokens> constant;
        if (before.constant) {
            constant.push_back(tokenize(before.constantCaption));
        }
        const ScoreSheet sheet = scorer.score(captions, job);
        evaluation.sheet.pool(sheet);
        evaluation.controls = measureControls(scorer, captions, sheet, constant, job);
    }
    evaluation.scores = evaluation.sheet.corpus();
    evaluation.intervals = bootstrapIntervals({&evaluation.sheet, 1}, job);
    evaluation.diversity = measureDiversity(captions, {});
    return evaluation;
}

Comparison compareEvaluations(const Evaluations& first, const Evaluations& second, const Job& job) {
    Evaluations all = first;
    append(all, second);
    const Evaluation& lead = *first.at(0);
    for (const Evaluation* other : all) {
        checkComparable(lead, *other);
    }
    Comparison comparison;
    std::vector<ScoreSheet> sheets(all.size());
    if (std::ranges::all_of(all, [&](const Evaluation* other) { return haveSameReferences(lead, *other); })) {
        std::ranges::transform(all, sheets.begin(), &Evaluation::sheet);
    } else {
        sheets = scoreSharedImages(all, job);
        comparison.notes.push_back(
            fmt::format("The runs differ in their images or references, so all were scored "
                        "again on the {} images that they share.",
                        sheets.front().size()));
    }
    const SeedSheets firstSheets = std::span(sheets).first(first.size());
    const SeedSheets secondSheets = std::span(sheets).subspan(first.size());
    comparison.images = sheets.front().size();
    comparison.first = meanScores(firstSheets);
    comparison.second = meanScores(secondSheets);
    comparison.differences = pairedTest(firstSheets, secondSheets, job);
    comparison.coversSeeds = first.size() > 1 && second.size() > 1;
    if (all.size() == 2) {
        comparison.notes.emplace_back(
            "The test covers the choice of images only: another seed may rank these runs differently.");
    } else if (!comparison.coversSeeds) {
        comparison.notes.emplace_back(
            "One side is a single run, so the test covers the seeds of the other side only.");
    }
    return comparison;
}

} // namespace crosscap
