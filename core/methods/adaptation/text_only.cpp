// Adaptation to a target that gives sentences and no pictures.
#include "methods/adaptation/pair_planning.h"
#include "methods/adaptation/presets.h"
#include "methods/adaptation/stand_ins.h"
#include "methods/loss_stage.h"
#include "methods/registry.h"

namespace crosscap {
namespace {

class SentenceStage : public LossStage {
public:
    SentenceStage(MethodContext& context, const Training& training)
        : LossStage(context, training, "sentences"), options_(training.options),
          standIns_(training.data.unpairedTarget.value(), readOptions<SentenceOptions>(context.settings)) {
        train(context.captioner->parameters(), {}, options_);
    }

protected:
    std::vector<Loss> losses(const PairedBatch& /*batch*/, Step& step) override {
        return {{"xe", standIns_.crossEntropy(captioner(), options_.images * options_.captionsPerImage,
                                              options_.labelSmoothing, step)}};
    }

private:
    TrainOptions options_;
    StandIns standIns_;
};

void checkTextOnly(const Settings& settings) {
    checkProjection(settings);
    if (!readOptions<SentenceOptions>(settings).project) {
        throw InputError("text-only needs sentences.project, and so cannot start from a run without it");
    }
}

} // namespace

MethodEntry textOnlyMethod() {
    PresetValues presets = adaptationPresets(600);
    presets.paper["vocabulary.target"] = true; // it has no other words
    presets.small["sentences.project"] = presets.paper["sentences.project"] = true;
    presets.small["decode.decoder"] = "vote";
    presets.paper.erase("encoder.image");
    std::vector<SettingSpec> settings = describeOptions<SentenceOptions>();
    std::erase_if(settings, [](const SettingSpec& spec) { return spec.key == "sentences.share"; });
    return {.name = "text-only",
            .summary = "Learns from the target's sentences alone, with no pictures and no source.",
            .protocol = Protocol::Adaptation,
            .settings = std::move(settings),
            .plan =
                [](const Settings& chosen, MethodPlan& plan) {
                    planSentences(chosen, plan);
                    plan.targetPictures = false;
                    plan.add<SentenceStage>(readsAllBut({Reads::Mix, Reads::OwnWords}));
                },
            .minSources = 0,
            .check = checkTextOnly,
            .presets = std::move(presets)};
}

} // namespace crosscap
