#include "methods/planning.h"

#include "methods/registry.h"
#include "models/language/adapter_share.h"

#include <ranges>

namespace crosscap {
namespace {

std::map<Reads, std::vector<std::string>> keysOfReads(const std::string& model) {
    return {{Reads::Rate, {"train.rate"}},
            {Reads::Schedule,
             {"train.schedule", "train.warmup", "train.warmup_steps", "train.decay", "train.decay_periods"}},
            {Reads::BatchSize, {"train.images", "train.accumulation"}},
            {Reads::CaptionsPerImage, {"train.captions_per_image"}},
            {Reads::Mix, {"train.mix"}},
            {Reads::WeightDecay, {"train.weight_decay"}},
            {Reads::Smoothing, {"train.label_smoothing"}},
            {Reads::OwnWords, {"train.scheduled_sampling"}},
            {Reads::Dropout, {model + ".dropout"}}};
}

} // namespace

std::set<Reads> readsAllBut(const std::set<Reads>& unread) {
    std::set<Reads> reads;
    std::ranges::set_difference(keysOfReads("") | std::views::keys, unread,
                                std::inserter(reads, reads.end()));
    return reads;
}

MethodPlan planRun(const Settings& settings) {
    const auto text = [&](const char* key) {
        return settings.contains(key) ? settingText(settings.at(key)) : "";
    };
    MethodPlan plan;
    if (text("method").empty()) {
        plan.kind = text("server.url").empty() ? RunKind::Imported : RunKind::Server;
        plan.languageModel = text("server.model");
        return plan;
    }
    const MethodEntry& method = findMethod(text("method"));
    plan.kind = method.kind;
    plan.protocol = method.protocol;
    plan.fewestSources = method.minSources;
    plan.usesSources = method.minSources > 0;
    plan.unpairedTarget = method.protocol == Protocol::Adaptation;
    plan.sources = text("sources").empty() ? 0 : 1 + std::ranges::count(text("sources"), ',');
    plan.isAverage = settings.contains(averagedRunsKey);
    plan.startsFromRun = !text("from").empty();
    if (plan.hasCaptioner()) {
        plan.languageModel = backboneOf(settings);
        findModel(text("model")).plan(settings, plan);
    }
    method.plan(settings, plan);
    plan.onlyIf(!plan.languageModel.empty() && (plan.trains() || plan.startsFromRun), {adapterShareSetting},
                "the run has tuned no pretrained captioner");

    // A length in epochs is counted in batches.
    if (const auto options = readOptions<TrainOptions>(settings);
        options.steps == 0 || (options.warmupSteps > 0 && plan.reads.contains(Reads::Schedule))) {
        plan.reads.insert({Reads::BatchSize, Reads::CaptionsPerImage});
    }
    for (const auto& [read, keys] : keysOfReads(text("model"))) {
        plan.onlyIf(plan.reads.contains(read), keys,
                    "no stage of " + method.name + (plan.startsFromRun ? " from another run" : "") +
                        " reads it here");
    }
    plan.onlyIf(plan.sources > 1, {"train.mix"}, "the run has no two sources to mix");
    return plan;
}

} // namespace crosscap
