#include "methods/adaptation/pair_planning.h"

#include "decoding/decode_options.h"
#include "features/features.h"
#include "models/language/options.h"
#include "support/error.h"

namespace crosscap {
namespace {

bool lacksRollouts(const Settings& settings) {
    const auto options = readOptions<AdversarialOptions>(settings);
    return options.baseline == RewardBaseline::Prefix && options.rollouts == 0;
}

bool lacksVoters(const Settings& settings) {
    const bool keepsSentences = readOptions<SentenceOptions>(settings).project ||
                                (readOptions<VlmOptions>(settings).retrieved > 0 &&
                                 readOptions<PseudoPairOptions>(settings).isJoint());
    return readOptions<DecodeOptions>(settings).decoder == Decoder::Vote && !keepsSentences;
}

/// Empty if nothing does.
std::string whatBarsProjection(const Settings& settings) {
    if (settings.contains(visionLanguageSetting)) {
        return "the model vlm, which reads only its own encoder";
    }
    if (readOptions<PrefixOptions>(settings).retrieved > 0) {
        return "prefix.retrieved, which keeps sentences of its own";
    }
    return readOptions<PseudoPairOptions>(settings).matching == PairMatch::Detectors ? "pairs.match=detectors"
                                                                                     : "";
}

} // namespace

void planSentences(const Settings& settings, MethodPlan& plan) {
    constexpr std::int64_t balancedPictures = 4000;
    const auto sentences = readOptions<SentenceOptions>(settings);
    const auto pairs = readOptions<PseudoPairOptions>(settings);
    plan.projection = sentences.project ? sentences.temperature : 0;
    plan.usesSources = !sentences.project;
    if (sentences.project || (plan.pseudoPairs && pairs.isJoint())) {
        plan.targetStore = {sentences.most, plan.pseudoPairs ? balancedPictures : 0, pairs.balance};
        plan.promptSentences = std::max(plan.promptSentences, readOptions<VlmOptions>(settings).retrieved);
    }
    plan.onlyIf(plan.targetStore.sentences > 0, {"sentences.most"},
                "the run embeds no sentence of the target");
    plan.onlyIf(sentences.project, {"sentences.temperature", "sentences.noise", "sentences.share"},
                "sentences.project is off");
    plan.onlyIf(plan.usesSources, {"sources"}, "with sentences.project the run uses no source");
    std::ranges::copy_if(settings, std::inserter(plan.bequest, plan.bequest.end()), [&](const auto& entry) {
        return entry.first.starts_with("sentences.") || entry.first == "adversarial.sentences" ||
               (plan.pseudoPairs && entry.first.starts_with("pairs."));
    });
}

void planPairs(const Settings& settings, MethodPlan& plan, SentenceChoice choice, bool taught) {
    planSentences(settings, plan);
    const auto options = readOptions<PseudoPairOptions>(settings);
    plan.onlyIf(plan.pseudoPairs,
                {"pairs.per_image", "pairs.share", "pairs.balance", "pairs.temperature", "pairs.top",
                 "pairs.ridge", "pairs.encoder_weight", "pairs.colour_weight"},
                "the run makes no pseudo-pairs");
    plan.onlyIf(options.isJoint(), {"pairs.balance", "pairs.temperature"}, "pairs.match is detectors");
    plan.onlyIf(choice == SentenceChoice::Agreed, {"pairs.temperature"}, "adversarial.sentences is drawn");
    plan.onlyIf(taught, {"sentences.share", "sentences.noise"}, "no loss trains on pseudo-pairs");
    plan.onlyIf(readOptions<SentenceOptions>(settings).share > 0, {"sentences.noise"},
                "sentences.share is 0");
    if (plan.pseudoPairs) {
        plan.bequest.insert({{"adversarial.teacher_forcing", 0.0},
                             {"adversarial.rate", gentleAdversarialRate},
                             {"finetune.unpaired", true}});
    }
    if (plan.pseudoPairs && !options.isJoint()) {
        plan.fewestSources = 1;
        plan.withoutSource = "there is no source domain to fit the word detectors on: add one besides the "
                             "target, or set pairs.match=joint";
    }
}

Settings settleAdaptation(Settings values, const Settings& chosen, bool precomputed) {
    Settings settled;
    if (readOptions<PseudoPairOptions>(values).matching == PairMatch::Auto) {
        const EncoderOptions encoder = encoderOptions(values);
        const bool withoutJointSpace =
            encoder.image == builtinImageEncoder || (precomputed && encoder.useRegions);
        values["pairs.match"] = settled["pairs.match"] = withoutJointSpace ? "detectors" : "joint";
    }
    if (!chosen.contains("sentences.project") && !whatBarsProjection(values).empty()) {
        values["sentences.project"] = settled["sentences.project"] = false;
    }
    if (!chosen.contains("decode.decoder") && lacksVoters(values)) {
        settled["decode.decoder"] = "beam";
    }
    if (!chosen.contains("adversarial.rollouts") && lacksRollouts(values)) {
        settled["adversarial.rollouts"] = std::int64_t{1};
    }
    return settled;
}

void checkProjection(const Settings& settings) {
    if (const std::string bar = whatBarsProjection(settings);
        readOptions<SentenceOptions>(settings).project && !bar.empty()) {
        throw InputError("sentences.project does not work with " + bar);
    }
}

void checkAdaptation(const Settings& settings) {
    checkProjection(settings);
    const auto options = readOptions<PseudoPairOptions>(settings);
    if (options.encoderWeight + options.colourWeight == 0) {
        throw InputError("pairs.encoder_weight and pairs.colour_weight are both 0, which leaves the word "
                         "detectors nothing to see");
    }
    readOptions<CriticOptions>(settings).parsedFilters();
    if (lacksRollouts(settings)) {
        throw InputError("adversarial.baseline=prefix needs rollouts; raise adversarial.rollouts, or take "
                         "another baseline");
    }
    if (!options.isJoint() && readOptions<FollowUpOptions>(settings).rounds > 1) {
        throw InputError("pseudo-pairs.rounds above 1 needs pairs.match=joint");
    }
}

} // namespace crosscap
