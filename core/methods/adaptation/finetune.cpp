// Training on the target's true pairs: the upper bound of adaptation, or what a few labels buy.
#include "methods/adaptation/checks.h"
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

class Finetuning : public Method {
public:
    std::vector<std::shared_ptr<Stage>> stages(MethodContext& context, const Training& training) override {
        std::vector<std::shared_ptr<Stage>> stages;
        if (const double share = readOptions<FinetuneOptions>(context.settings).pretraining;
            !training.pretrained && !training.data.sources.empty() && share > 0) {
            stages.push_back(std::make_shared<LossStage>(context, training, pretrainingTitle, share));
        }
        stages.push_back(std::make_shared<TargetPairStage>(context, training));
        return stages;
    }
};

} // namespace

MethodEntry finetuneMethod() {
    return {.name = "finetune",
            .summary =
                "Trains on the target's true pairs: all of them, as adaptation's upper bound, or a few.",
            .protocol = Protocol::UpperBound,
            .settings = describeOptions<FinetuneOptions, PseudoPairOptions, SentenceOptions>(),
            .create = [](MethodContext& /*context*/) { return std::make_shared<Finetuning>(); },
            .check = checkPseudoPairs,
            .presets = adaptationPresets(600),
            // A captioner of words takes its vocabulary from them even so.
            .skipsSources =
                [](const Settings& settings) {
                    const auto options = readOptions<FinetuneOptions>(settings);
                    return projects(settings) ||
                           (!backboneOf(settings).empty() && options.pretraining == 0 && !options.unpaired);
                },
            .sourcesAreOptional = true};
}

} // namespace crosscap
