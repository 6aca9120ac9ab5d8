// The methods that share the critics and the pseudo-pairs, and the upper bound that they are compared with.
#include "methods/adaptation/adversarial_stage.h"
#include "methods/adaptation/presets.h"
#include "methods/registry.h"

namespace crosscap {
namespace {

using Stages = std::vector<std::shared_ptr<Stage>>;

struct FinetuneOptions {
    double pretraining = 1;
    double rate = 2e-3;

    void declare(SettingsBinder& settings) {
        settings
            .real("finetune.pretraining", pretraining, {0, 1000},
                  "Steps on the sources for each step on the target's pairs. None after another run.")
            .forPaperPreset(10);
        settings.real("finetune.rate", rate, {1e-9, 1}, "Peak learning rate on the target's pairs.")
            .forPaperPreset(5e-4);
    }
};

void appendAdversarial(Stages& stages, MethodContext& context, const Training& training, Critics& critics,
                       std::shared_ptr<PseudoPairs> pairs, double share) {
    const double matching = readOptions<AdversarialOptions>(context.settings).matching;
    if (critics.multimodal() != nullptr && matching > 0) {
        stages.push_back(
            std::make_shared<MatchingStage>(context, training, *critics.multimodal(), matching * share));
    }
    stages.push_back(std::make_shared<AdversarialStage>(context, training, critics, std::move(pairs), share));
}

class Adversarial : public CriticMethod {
public:
    explicit Adversarial(MethodContext& context) { addCritics(context); }

    Stages stages(MethodContext& context, const Training& training) override {
        Stages stages;
        if (const double share = readOptions<AdversarialOptions>(context.settings).pretraining;
            !training.pretrained && share > 0) {
            stages.push_back(std::make_shared<LossStage>(context, training, pretrainingTitle, share));
        }
        const bool keepsPairs = readOptions<PseudoPairOptions>(context.settings).adversarialWeight > 0;
        appendAdversarial(stages, context, training, *critics(),
                          keepsPairs ? std::make_shared<PseudoPairs>(context, training) : nullptr, 1);
        return stages;
    }
};

class PseudoPairing : public CriticMethod {
public:
    explicit PseudoPairing(MethodContext& context)
        : followUp_(readOptions<FollowUpOptions>(context.settings).adversarial) {
        if (followUp_ > 0) {
            addCritics(context);
        }
    }

    Stages stages(MethodContext& context, const Training& training) override {
        const auto pairs = std::make_shared<PseudoPairs>(context, training);
        Stages stages{std::make_shared<PseudoPairStage>(context, training, pairs)};
        if (followUp_ > 0) {
            appendAdversarial(stages, context, training, *critics(),
                              pairs->options().adversarialWeight > 0 ? pairs : nullptr, followUp_);
        }
        return stages;
    }

private:
    double followUp_;
};

class TargetPairStage : public LossStage {
public:
    TargetPairStage(MethodContext& context, const Training& training)
        : LossStage(context, training, "fine-tuning") {
        TrainOptions options = training.options;
        options.rate = readOptions<FinetuneOptions>(context.settings).rate;
        train(context.captioner->parameters(), {&training.data.pairedTarget.value(), 1}, options);
    }
};

class Finetuning : public Method {
public:
    explicit Finetuning(MethodContext& /*context*/) {}

    Stages stages(MethodContext& context, const Training& training) override {
        Stages stages;
        if (const double share = readOptions<FinetuneOptions>(context.settings).pretraining;
            !training.pretrained && share > 0) {
            stages.push_back(std::make_shared<LossStage>(context, training, pretrainingTitle, share));
        }
        stages.push_back(std::make_shared<TargetPairStage>(context, training));
        return stages;
    }
};

template <class Kind>
std::shared_ptr<Method> create(MethodContext& context) {
    return std::make_shared<Kind>(context);
}

void checkAdaptation(const Settings& settings) {
    readOptions<CriticOptions>(settings).parsedFilters();
    if (const auto options = readOptions<AdversarialOptions>(settings);
        options.baseline == RewardBaseline::Prefix && options.rollouts == 0) {
        throw InputError("adversarial.baseline=prefix needs rollouts; raise adversarial.rollouts, or take "
                         "another baseline");
    }
    if (const auto options = readOptions<PseudoPairOptions>(settings);
        options.encoderWeight + options.colourWeight == 0) {
        throw InputError("pairs.encoder_weight and pairs.colour_weight are both 0, which leaves the word "
                         "detectors nothing to see");
    }
}

} // namespace

MethodEntry adversarialMethod() {
    return {.name = "adversarial",
            .summary =
                "Adapts to unpaired target images and sentences with two critics (\"Show, Adapt and Tell\").",
            .protocol = Protocol::Adaptation,
            .settings = describeOptions<AdversarialOptions, CriticOptions, PseudoPairOptions>(),
            .create = create<Adversarial>,
            .check = checkAdaptation,
            .presets = adaptationPresets(700)};
}

MethodEntry pseudoPairsMethod() {
    PresetValues presets = adaptationPresets(400);
    presets.small["pairs.adversarial_weight"] = presets.paper["pairs.adversarial_weight"] = 1.0;
    // The papers' rule on unknown words would leave few sentences to pair.
    presets.paper["vocabulary.target"] = true;
    return {
        .name = "pseudo-pairs",
        .summary = "This project's own method: pairs target images with target sentences by word detectors.",
        .protocol = Protocol::Adaptation,
        .settings = describeOptions<PseudoPairOptions, FollowUpOptions, AdversarialOptions, CriticOptions>(),
        .create = create<PseudoPairing>,
        .check = checkAdaptation,
        .presets = std::move(presets)};
}

MethodEntry finetuneMethod() {
    return {.name = "finetune",
            .summary = "The upper bound of adaptation: goes on to train on the target's true pairs.",
            .protocol = Protocol::UpperBound,
            .settings = describeOptions<FinetuneOptions>(),
            .create = create<Finetuning>,
            .presets = adaptationPresets(600),
            // A captioner of words takes its vocabulary from them even so.
            .skipsSources = [](const Settings& settings) {
                return !backboneOf(settings).empty() &&
                       readOptions<FinetuneOptions>(settings).pretraining == 0;
            }};
}

} // namespace crosscap
