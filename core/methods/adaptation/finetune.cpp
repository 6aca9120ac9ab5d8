// Training on the target's true pairs: the upper bound of adaptation, or what a few labels buy.
#include "methods/adaptation/pair_planning.h"
#include "methods/adaptation/presets.h"
#include "methods/adaptation/pseudo_pairs.h"
#include "methods/registry.h"

#include <cmath>

namespace crosscap {
namespace {

class TargetPairStage : public LossStage {
public:
    TargetPairStage(MethodContext& context, const Training& training)
        : LossStage(context, training, "fine-tuning") {
        const PairedSet& paired = training.data.pairedTarget.value();
        TrainOptions options = training.options;
        options.rate = readOptions<FinetuneOptions>(context.settings).rate;
        if (const std::optional<UnpairedSet>& unpaired = training.data.unpairedTarget) {
            // A true pair is drawn this many times as often as an image with pseudo-pairs.
            constexpr double emphasis = 3;
            const double ofTrue = emphasis * static_cast<double>(paired.images.size());
            trueShare_ = ofTrue / (ofTrue + static_cast<double>(unpaired->images.size()));
            const std::int64_t all = options.images;
            options.images = std::max<std::int64_t>(std::llround(trueShare_ * static_cast<double>(all)), 1);
            unpairedImages_ = std::max<std::int64_t>(all - options.images, 1);
            pairs_ = add<PseudoPairs>("pairs", context, training, SentenceChoice::Agreed);
        }
        train(context.captioner->parameters(), {&paired, 1}, options);
    }

    void begin() override {
        if (pairs_) {
            pairs_->make();
        }
    }

protected:
    std::vector<Loss> losses(const PairedBatch& batch, Step& step) override {
        std::vector<Loss> parts{{"xe", LossStage::losses(batch, step).front().value, trueShare_}};
        if (pairs_) {
            parts.push_back(
                {"pseudo_pairs", pairs_->crossEntropy(captioner(), unpairedImages_, step), 1 - trueShare_});
        }
        return parts;
    }

private:
    std::shared_ptr<PseudoPairs> pairs_;
    double trueShare_ = 1;
    std::int64_t unpairedImages_ = 0;
};

void planFinetuning(const Settings& settings, MethodPlan& plan) {
    const auto options = readOptions<FinetuneOptions>(settings);
    plan.targetPairs = options.pairs;
    plan.unpairedTarget = plan.pseudoPairs = options.unpaired;
    planPairs(settings, plan, SentenceChoice::Agreed, options.unpaired);
    // A captioner of words takes its vocabulary from them even so.
    plan.usesSources &= plan.languageModel.empty() || options.pretraining > 0 || options.unpaired;

    const bool canPretrain = !plan.startsFromRun && plan.sources > 0;
    if (canPretrain && options.pretraining > 0) {
        plan.add<LossStage>(readsAllBut(), pretrainingTitle, options.pretraining);
    }
    plan.add<TargetPairStage>(readsAllBut({Reads::Rate, Reads::Mix}));
    plan.onlyIf(canPretrain || (!plan.startsFromRun && options.pretraining == 0), {"finetune.pretraining"},
                withoutPretraining);
    plan.onlyIf(options.unpaired, {"pairs.match"}, "finetune.unpaired is off");
    plan.onlyIf(false, {"pairs.share", "pairs.adversarial_weight"}, "finetune has no such stage");
}

} // namespace

MethodEntry finetuneMethod() {
    return {.name = "finetune",
            .summary =
                "Trains on the target's true pairs: all of them, as adaptation's upper bound, or a few.",
            .protocol = Protocol::UpperBound,
            .settings = describeOptions<FinetuneOptions, PseudoPairOptions, SentenceOptions>(),
            .plan = planFinetuning,
            .minSources = 0,
            .check = checkAdaptation,
            .presets = adaptationPresets(600),
            .settle = settleAdaptation};
}

} // namespace crosscap
