#include "evaluation/adaptation.h"

#include "methods/adaptation/options.h"
#include "runs/events.h"
#include "runs/step_log.h"
#include "training/experiment.h"

namespace crosscap {

std::optional<EarlierCaptioner> beforeAdaptation(const Run& run) {
    if (const std::string from = readOptions<ExperimentOptions>(run.settings()).from; !from.empty()) {
        return EarlierCaptioner{from};
    }
    const std::vector<std::int64_t> kept = run.checkpointSteps();
    std::optional<EarlierCaptioner> before;
    for (const Event& event : EventReader(run.eventsFile()).readNew().events) {
        // While the critic learns to match, the captioner stands still.
        if ((event.stage == pretrainingTitle || (before && event.stage == matchingTitle)) &&
            std::ranges::binary_search(kept, event.step)) {
            before = {run.name(), event.step};
        }
    }
    return before;
}

fs::path pseudoPairsFile(const Run& run) {
    return (run.folder() / pseudoPairLog).replace_extension("jsonl");
}

std::optional<PseudoPairRecord> readPseudoPairs(const Run& run) {
    std::optional<PseudoPairRecord> record;
    readStepLog(pseudoPairsFile(run), 0, [&](const Json& line) {
        record = line.get<PseudoPairRecord>();
        for (const PseudoPairedImage& image : record->images) {
            if (image.sentences.empty() || image.scores.size() != image.sentences.size() ||
                std::ranges::max(image.sentences) >= record->sentences.size()) {
                throw InputError(pseudoPairsFile(run),
                                 "is damaged: the pairs of " + image.image + " do not fit its sentences");
            }
        }
    });
    return record;
}

std::optional<CriticShares> criticShares(const Evaluation& evaluation) {
    if (evaluation.decoder != "planning") {
        return {};
    }
    CriticShares counts;
    double words = 0;
    for (const EvaluatedImage& image : evaluation.images) {
        for (const WordChoice& word : image.caption.words) {
            words += 1;
            counts.decided += word.decider == Decider::Captioner ? 0 : 1;
            counts.overruled += word.decider == Decider::CriticsOverruled ? 1 : 0;
        }
    }
    return words == 0 ? counts : CriticShares{counts.decided / words, counts.overruled / words};
}

} // namespace crosscap
