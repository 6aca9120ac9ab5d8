// The methods that take a captioner as it is.
#include "methods/registry.h"
#include "models/language/options.h"

namespace crosscap {
namespace {

void checkZeroShot(const Settings& settings) {
    if (!settingText(settings.at("from")).empty()) {
        throw InputError("zero-shot takes a model as it was published, so it cannot start from a run");
    }
    if (const std::string model = settingText(settings.at("model")); model != "vlm") {
        throw InputError("the model " + model +
                         " can see nothing until it is trained, so zero-shot needs the model vlm");
    }
    if (readOptions<VlmOptions>(settings).tuning.softTokens > 0) {
        throw InputError("zero-shot trains nothing, so it cannot have vlm.soft_tokens");
    }
}

void checkSwapStore(const Settings& settings) {
    if (settingText(settings.at("from")).empty() || readOptions<PrefixOptions>(settings).retrieved == 0) {
        throw InputError(
            "swap-store must start from a run of the model prefix with prefix.retrieved above 0, "
            "since only that has a store of sentences");
    }
}

} // namespace

MethodEntry zeroShotMethod() {
    const Settings presets{{"model", "vlm"}, {"decode.max_words", roomyCaptionWords}};
    return {.name = "zero-shot",
            .summary = "No training: a vision-language model answers a prompt.",
            .kind = RunKind::Untrained,
            .minSources = 0,
            .check = checkZeroShot,
            .presets = {presets, presets}};
}

MethodEntry swapStoreMethod() {
    return {.name = "swap-store",
            .summary =
                "No training: a trained prefix model gets the target's unpaired sentences for its prompts.",
            .protocol = Protocol::Adaptation,
            .kind = RunKind::Untrained,
            .minSources = 0,
            .check = checkSwapStore};
}

} // namespace crosscap
