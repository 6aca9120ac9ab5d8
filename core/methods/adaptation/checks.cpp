#include "methods/adaptation/checks.h"

#include "features/features.h"
#include "methods/adaptation/options.h"
#include "models/language/options.h"
#include "support/error.h"

namespace crosscap {
namespace {

bool hasSources(const Settings& settings) {
    return !settings.contains("sources") || !settingText(settings.at("sources")).empty();
}

bool detectorsNeedSources(const Settings& settings) {
    return usesPseudoPairs(settings) && !readOptions<PseudoPairOptions>(settings).isJoint();
}

bool criticNeedsSources(const Settings& settings) {
    return usesCritics(settings) && readOptions<CriticOptions>(settings).used != CriticChoice::Domain &&
           !usesJointCritic(settings);
}

bool lacksRollouts(const Settings& settings) {
    const auto options = readOptions<AdversarialOptions>(settings);
    return options.baseline == RewardBaseline::Prefix && options.rollouts == 0;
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

void settleAdaptation(Settings& settings, const Settings& chosen, bool precomputed) {
    if (!settings.contains("pairs.match")) {
        return;
    }
    if (readOptions<PseudoPairOptions>(settings).matching == PairMatch::Auto) {
        const EncoderOptions encoder = encoderOptions(settings);
        const bool withoutJointSpace =
            encoder.image == builtinImageEncoder || (precomputed && encoder.useRegions);
        settings["pairs.match"] = withoutJointSpace ? "detectors" : "joint";
    }
    if (!chosen.contains("sentences.project") && !whatBarsProjection(settings).empty()) {
        settings["sentences.project"] = false;
    }
    if (!chosen.contains("adversarial.rollouts") && lacksRollouts(settings)) {
        settings["adversarial.rollouts"] = std::int64_t{1};
    }
}

bool adaptationNeedsSources(const Settings& settings) {
    return detectorsNeedSources(settings) || criticNeedsSources(settings);
}

void checkProjection(const Settings& settings) {
    if (const std::string bar = whatBarsProjection(settings); projects(settings) && !bar.empty()) {
        throw InputError("sentences.project does not work with " + bar);
    }
}

void checkPseudoPairs(const Settings& settings) {
    checkProjection(settings);
    const auto options = readOptions<PseudoPairOptions>(settings);
    if (options.encoderWeight + options.colourWeight == 0) {
        throw InputError("pairs.encoder_weight and pairs.colour_weight are both 0, which leaves the word "
                         "detectors nothing to see");
    }
    if (detectorsNeedSources(settings) && !hasSources(settings)) {
        throw InputError(
            "there is no source domain to fit the word detectors on: add one besides the target, "
            "or set pairs.match=joint");
    }
    if (!options.isJoint() && readOptions<FollowUpOptions>(settings).rounds > 1) {
        throw InputError("pseudo-pairs.rounds above 1 needs pairs.match=joint");
    }
}

void checkCritics(const Settings& settings) {
    readOptions<CriticOptions>(settings).parsedFilters();
    if (lacksRollouts(settings)) {
        throw InputError("adversarial.baseline=prefix needs rollouts; raise adversarial.rollouts, or take "
                         "another baseline");
    }
    if (criticNeedsSources(settings) && !hasSources(settings)) {
        throw InputError(
            "there is no source domain for the multi-modal critic to learn from: add one besides "
            "the target, or set critics.joint=true and pairs.match=joint");
    }
}

} // namespace crosscap
