// The methods that share the critics and the pseudo-pairs.
#include "methods/adaptation/adversarial_stage.h"
#include "methods/adaptation/pair_planning.h"
#include "methods/adaptation/presets.h"
#include "methods/registry.h"

namespace crosscap {
namespace {

/// Gives all stages of a run the same pseudo-pairs.
using SharedPairs = std::function<std::shared_ptr<PseudoPairs>(const MethodContext&, const Training&)>;

SharedPairs sharedPairs(SentenceChoice choice) {
    return [choice, made = std::make_shared<std::shared_ptr<PseudoPairs>>()](const MethodContext& context,
                                                                             const Training& training) {
        return *made = *made ? *made : std::make_shared<PseudoPairs>(context, training, choice);
    };
}

void addPairStage(const Settings& settings, MethodPlan& plan, const SharedPairs& pairs,
                  const std::string& title, double share, bool matchesAgain = false) {
    const bool withSources = plan.sources > 0 && readOptions<PseudoPairOptions>(settings).share < 1;
    plan.addStage(withSources ? readsAllBut() : readsAllBut({Reads::Mix, Reads::OwnWords}),
                  [=](Method& /*method*/, MethodContext& context, const Training& training) {
                      return std::make_shared<PseudoPairStage>(context, training, pairs(context, training),
                                                               title, share, matchesAgain);
                  });
    plan.onlyIf(plan.sources > 0, {"pairs.share"}, "the run has no source pairs for the rest of a batch");
}

bool hasJointCritic(const Settings& settings) {
    const auto critics = readOptions<CriticOptions>(settings);
    return critics.joint && critics.used != CriticChoice::Domain &&
           readOptions<PseudoPairOptions>(settings).isJoint();
}

/// `pairs` is empty if the critics and the policy are to do without.
void addCriticStages(const Settings& settings, MethodPlan& plan, const SharedPairs& pairs, double share) {
    const auto options = readOptions<AdversarialOptions>(settings);
    const auto pairing = readOptions<PseudoPairOptions>(settings);
    const CriticChoice used = readOptions<CriticOptions>(settings).used;
    const bool multimodal = used != CriticChoice::Domain;
    plan.critics = true;
    plan.jointCritic = hasJointCritic(settings);
    const bool learnsFromSources = multimodal && !plan.jointCritic;
    if (learnsFromSources && plan.fewestSources == 0) {
        plan.fewestSources = 1;
        plan.withoutSource =
            "there is no source domain for the multi-modal critic to learn from: add one besides "
            "the target, or set critics.joint=true and pairs.match=joint";
    }
    const auto criticsOf = [](Method& method) -> Critics& {
        return *dynamic_cast<CriticMethod&>(method).critics();
    };
    if (learnsFromSources && options.matching > 0) {
        plan.addStage({Reads::Schedule, Reads::BatchSize, Reads::Mix, Reads::WeightDecay},
                      [=](Method& method, MethodContext& context, const Training& training) {
                          return std::make_shared<MatchingStage>(
                              context, training, *criticsOf(method).multimodal(), options.matching * share);
                      });
    }
    plan.addStage(
        {Reads::Mix, Reads::Dropout}, [=](Method& method, MethodContext& context, const Training& training) {
            return std::make_shared<AdversarialStage>(context, training, criticsOf(method),
                                                      pairs ? pairs(context, training) : nullptr, share);
        });
    if (options.scheduled) {
        plan.reads.insert(Reads::Schedule);
    }
    if (pairing.adversarialWeight > 0) {
        plan.reads.insert({Reads::CaptionsPerImage, Reads::Smoothing});
    }

    const std::string criticIsOff = "critics.use leaves out a critic that it needs";
    plan.onlyIf(used != CriticChoice::Multimodal, {"critics.filters", "critics.output_l2"}, criticIsOff);
    plan.onlyIf(multimodal, {"critics.lstm_width", "critics.joint", "adversarial.matching"}, criticIsOff);
    plan.onlyIf(used == CriticChoice::Both, {"adversarial.multimodal_power"}, criticIsOff);
    plan.onlyIf(pairing.isJoint(), {"critics.joint"}, "pairs.match is detectors");
    plan.onlyIf(learnsFromSources, {"adversarial.matching"}, "the multi-modal critic reads the joint space");
}

void planAdversarial(const Settings& settings, MethodPlan& plan) {
    const auto options = readOptions<AdversarialOptions>(settings);
    const auto pairing = readOptions<PseudoPairOptions>(settings);
    const bool taught = options.teacherForcing > 0 || pairing.adversarialWeight > 0;
    plan.pseudoPairs = taught || hasJointCritic(settings);
    plan.policyLimit = {"adversarial.max_words", AdversarialOptions().maxWords, true};
    planPairs(settings, plan, options.sentences, taught);

    const bool canPretrain = !plan.startsFromRun && plan.sources > 0;
    if (canPretrain && options.pretraining > 0) {
        plan.add<LossStage>(readsAllBut(), pretrainingTitle, options.pretraining);
    }
    const SharedPairs pairs = plan.pseudoPairs ? sharedPairs(options.sentences) : nullptr;
    if (options.teacherForcing > 0) {
        addPairStage(settings, plan, pairs, "teacher forcing", options.teacherForcing);
    }
    addCriticStages(settings, plan, pairs, 1);
    plan.onlyIf(canPretrain, {"adversarial.pretraining"}, withoutPretraining);
    plan.onlyIf(options.teacherForcing > 0, {"pairs.share"}, "adversarial.teacher_forcing is 0");
    plan.onlyIf(plan.pseudoPairs, {"adversarial.sentences"}, "the run makes no pseudo-pairs");
}

void planPseudoPairs(const Settings& settings, MethodPlan& plan) {
    const auto options = readOptions<FollowUpOptions>(settings);
    const auto pairing = readOptions<PseudoPairOptions>(settings);
    plan.pseudoPairs = true;
    plan.policyLimit = {"adversarial.max_words", AdversarialOptions().maxWords};
    planPairs(settings, plan, SentenceChoice::Agreed, true);

    const SharedPairs pairs = sharedPairs(SentenceChoice::Agreed);
    for (std::int64_t round = 1; round <= options.rounds; ++round) {
        addPairStage(settings, plan, pairs, round == 1 ? "pseudo-pairs" : "round " + std::to_string(round),
                     1 / static_cast<double>(options.rounds), round > 1);
    }
    if (options.adversarial > 0) {
        addCriticStages(settings, plan, pairing.isJoint() || pairing.adversarialWeight > 0 ? pairs : nullptr,
                        options.adversarial);
    }
    plan.onlyIf(plan.critics, {"adversarial.", "critics.", "pairs.adversarial_weight"},
                "pseudo-pairs.adversarial is 0, so there is no adversarial stage");
    plan.onlyIf(pairing.isJoint(), {"pseudo-pairs.rounds"}, "pairs.match is detectors");
    plan.onlyIf(false, {"adversarial.pretraining", "adversarial.teacher_forcing"},
                "the pseudo-pairs take that stage's place");
}

std::shared_ptr<Method> withAnyCritics(MethodContext& context) {
    return planRun(context.settings).critics ? std::make_shared<CriticMethod>(context)
                                             : std::make_shared<Method>();
}

PresetValues criticPresets() {
    PresetValues presets = adaptationPresets(1000);
    presets.small["adversarial.scheduled"] = true;
    return presets;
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
            .plan = planAdversarial,
            .create = withAnyCritics,
            .minSources = 0,
            .check = checkAdaptation,
            .presets = std::move(presets),
            .settle = settleAdaptation};
}

MethodEntry pseudoPairsMethod() {
    PresetValues presets = criticPresets();
    for (Settings* preset : {&presets.small, &presets.paper}) {
        preset->insert({{"pairs.adversarial_weight", 1.0},
                        {"adversarial.sentences", "agreed"},
                        {"adversarial.rate", gentleAdversarialRate}});
    }
    presets.small["sentences.project"] = true;
    presets.small["vlm.retrieved"] = 4;
    presets.small["decode.decoder"] = "vote";
    // The papers' rule on unknown words would leave few sentences to pair.
    presets.paper["vocabulary.target"] = true;
    return {.name = "pseudo-pairs",
            .summary = "Gives each target image the target sentences that fit it best, and trains on those.",
            .protocol = Protocol::Adaptation,
            .settings = describeOptions<PseudoPairOptions, SentenceOptions, FollowUpOptions,
                                        AdversarialOptions, CriticOptions>(),
            .plan = planPseudoPairs,
            .create = withAnyCritics,
            .minSources = 0,
            .check = checkAdaptation,
            .presets = std::move(presets),
            .settle = settleAdaptation,
            .choosesModel = true};
}

} // namespace crosscap
