// The methods that share the critics and the pseudo-pairs.
#include "methods/adaptation/adversarial_stage.h"
#include "methods/adaptation/checks.h"
#include "methods/adaptation/presets.h"
#include "methods/registry.h"

namespace crosscap {
namespace {

using Stages = std::vector<std::shared_ptr<Stage>>;

void appendAdversarial(Stages& stages, MethodContext& context, const Training& training, Critics& critics,
                       std::shared_ptr<PseudoPairs> pairs, double share) {
    const double matching = readOptions<AdversarialOptions>(context.settings).matching;
    if (critics.multimodal() != nullptr && critics.multimodal()->joint() == nullptr && matching > 0) {
        stages.push_back(
            std::make_shared<MatchingStage>(context, training, *critics.multimodal(), matching * share));
    }
    stages.push_back(std::make_shared<AdversarialStage>(context, training, critics, std::move(pairs), share));
}

class Adversarial : public CriticMethod {
public:
    explicit Adversarial(MethodContext& context) { addCritics(context); }

    Stages stages(MethodContext& context, const Training& training) override {
        const auto options = readOptions<AdversarialOptions>(context.settings);
        Stages stages;
        if (!training.pretrained && !training.data.sources.empty() && options.pretraining > 0) {
            stages.push_back(
                std::make_shared<LossStage>(context, training, pretrainingTitle, options.pretraining));
        }
        const auto pairs = usesPseudoPairs(context.settings)
                               ? std::make_shared<PseudoPairs>(context, training, options.sentences)
                               : nullptr;
        if (options.teacherForcing > 0) {
            stages.push_back(std::make_shared<PseudoPairStage>(context, training, pairs, "teacher forcing",
                                                               options.teacherForcing));
        }
        appendAdversarial(stages, context, training, *critics(), pairs, 1);
        return stages;
    }
};

class PseudoPairing : public CriticMethod {
public:
    explicit PseudoPairing(MethodContext& context)
        : options_(readOptions<FollowUpOptions>(context.settings)) {
        if (options_.adversarial > 0) {
            addCritics(context);
        }
    }

    Stages stages(MethodContext& context, const Training& training) override {
        const auto pairs = std::make_shared<PseudoPairs>(context, training, SentenceChoice::Agreed);
        Stages stages;
        for (std::int64_t round = 1; round <= options_.rounds; ++round) {
            stages.push_back(std::make_shared<PseudoPairStage>(
                context, training, pairs, round == 1 ? "pseudo-pairs" : "round " + std::to_string(round),
                1 / static_cast<double>(options_.rounds), round > 1));
        }
        if (options_.adversarial > 0) {
            const bool needsPairs = pairs->options().isJoint() || pairs->options().adversarialWeight > 0;
            appendAdversarial(stages, context, training, *critics(), needsPairs ? pairs : nullptr,
                              options_.adversarial);
        }
        return stages;
    }

private:
    FollowUpOptions options_;
};

template <class Kind>
std::shared_ptr<Method> create(MethodContext& context) {
    return std::make_shared<Kind>(context);
}

PresetValues criticPresets() {
    PresetValues presets = adaptationPresets(1000);
    presets.small["adversarial.scheduled"] = true;
    return presets;
}

void checkAdaptation(const Settings& settings) {
    checkPseudoPairs(settings);
    checkCritics(settings);
}

} // namespace

MethodEntry adversarialMethod() {
    PresetValues presets = criticPresets();
    presets.small.insert({{"adversarial.teacher_forcing", 2.0}, {"pairs.adversarial_weight", 1.0}});
    return {.name = "adversarial",
            .summary =
                "Adapts to unpaired target images and sentences with two critics (\"Show, Adapt and Tell\").",
            .protocol = Protocol::Adaptation,
            .settings =
                describeOptions<AdversarialOptions, CriticOptions, PseudoPairOptions, SentenceOptions>(),
            .create = create<Adversarial>,
            .check = checkAdaptation,
            .presets = std::move(presets),
            .skipsSources = projects,
            .sourcesAreOptional = true};
}

MethodEntry pseudoPairsMethod() {
    PresetValues presets = criticPresets();
    for (Settings* preset : {&presets.small, &presets.paper}) {
        preset->insert({{"pairs.adversarial_weight", 1.0},
                        {"adversarial.sentences", "agreed"},
                        {"adversarial.rate", gentleAdversarialRate}});
    }
    presets.small["sentences.project"] = true;
    // The papers' rule on unknown words would leave few sentences to pair.
    presets.paper["vocabulary.target"] = true;
    return {.name = "pseudo-pairs",
            .summary = "Gives each target image the target sentences that fit it best, and trains on those.",
            .protocol = Protocol::Adaptation,
            .settings = describeOptions<PseudoPairOptions, SentenceOptions, FollowUpOptions,
                                        AdversarialOptions, CriticOptions>(),
            .create = create<PseudoPairing>,
            .check = checkAdaptation,
            .presets = std::move(presets),
            .skipsSources = projects,
            .sourcesAreOptional = true};
}

} // namespace crosscap
