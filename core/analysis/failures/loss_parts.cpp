#include "analysis/failures/loss_parts.h"

namespace crosscap {

std::vector<double> scoresOfImages(const ScoreSheet& sheet, const std::string& key) {
    const std::vector<double>& tally = sheet.tallies().at(key);
    return mapped(firstIndices(sheet.size()),
                  [&](std::size_t image) { return tally[2 * image] / tally[2 * image + 1]; });
}

Attainable measureLoss(const Evaluation& evaluation, const std::vector<CaptionReading>& readings,
                       const std::vector<double>& scores, const Job& job) {
    constexpr std::size_t mostCandidates = 10;
    const std::string blank = "<blank>";
    const auto references = mapped(
        readings, [](const CaptionReading& reading) { return mapped(reading.references, &Claims::tokens); });
    const CaptionScorer scorer(references,
                               {.metrics = {Metric::Cider}, .oneReference = evaluation.oneReference}, job);
    const auto scored = [&](const std::vector<Tokens>& captions) {
        return scoresOfImages(scorer.score(captions, {job.stop}), ciderKey);
    };

    Attainable attainable{std::vector(readings.size(), -1.0)};
    std::vector<const Claims*> best(readings.size());
    const std::size_t candidates =
        std::min(mostCandidates, std::ranges::max(mapped(references, std::ranges::size)));
    for (std::size_t place = 0; place < candidates; ++place) {
        const auto tried = mapped(readings, [&](const CaptionReading& reading) {
            return &reading.references[place % reading.references.size()];
        });
        const std::vector<double> ofTried = scored(mapped(tried, &Claims::tokens));
        for (std::size_t image = 0; image < readings.size(); ++image) {
            if (ofTried[image] > attainable.ofImages[image]) {
                attainable.ofImages[image] = ofTried[image];
                best[image] = tried[image];
            }
        }
    }

    std::vector<Tokens> spoilt = mapped(best, &Claims::tokens);
    for (Tokens& tokens : spoilt) {
        std::ranges::replace_if(
            tokens,
            [&](const std::string& word) {
                return std::ranges::binary_search(evaluation.wordsOutsideVocabulary, word);
            },
            blank);
    }
    const std::vector<double> ofSayable = scored(spoilt);
    for (std::size_t image = 0; image < readings.size(); ++image) {
        for (const Claim& claim : best[image]->all()) {
            if (!readings[image].caption.supports(*best[image], claim)) {
                spoilt[image][claim.position] = blank;
            }
        }
    }
    const std::vector<double> ofSaid = scored(spoilt);

    LossParts& loss = attainable.loss;
    const auto count = static_cast<double>(readings.size());
    for (std::size_t image = 0; image < readings.size(); ++image) {
        // A caption may beat a spoilt reference by following another, so no step goes below its score.
        const double top = attainable.ofImages[image] = std::max(attainable.ofImages[image], scores[image]);
        const double sayable = std::clamp(ofSayable[image], scores[image], top);
        const double said = std::clamp(ofSaid[image], scores[image], sayable);
        loss.attainable += top / count;
        loss.unknownWords += (top - sayable) / count;
        loss.content += (sayable - said) / count;
        loss.style += (said - scores[image]) / count;
    }
    return attainable;
}

} // namespace crosscap
