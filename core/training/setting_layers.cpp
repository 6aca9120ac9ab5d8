// From what is chosen to a value for each setting, and to those that would have no effect.
#include "data/splits.h"
#include "methods/registry.h"
#include "models/language/adapter_share.h"
#include "training/experiment.h"
#include "training/run_inputs.h"
#include "training/run_options.h"
#include "training/text_style.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

Settings merged(const std::vector<SettingLayer>& layers) {
    Settings values;
    for (const SettingLayer& layer : layers) {
        values = overlaid(std::move(values), layer.values);
    }
    return values;
}

/// Those that a run stores.
std::vector<SettingSpec> settingsOf(const MethodEntry& method, const ModelEntry& model) {
    std::vector<SettingSpec> specs = method.kind == RunKind::Trained
                                         ? commonSettings()
                                         : describeOptions<ExperimentOptions, ComputeOptions, EncoderOptions,
                                                           SplitOptions, DecodeOptions>();
    std::erase_if(specs, [&](const SettingSpec& spec) {
        const std::string& key = spec.key;
        if (method.kind == RunKind::Retrieval) {
            return key == "model" || key == "encoder.sentence" || key == "encoder.regions" ||
                   key.starts_with("decode.");
        }
        return model.backboneSetting == visionLanguageSetting && key.starts_with("encoder.") &&
               key != "encoder.sentence";
    });
    if (method.kind != RunKind::Retrieval) {
        append(specs, model.settings);
    }
    append(specs, method.settings);
    return specs;
}

/// Those that lie over the presets, and under what is chosen.
std::vector<SettingLayer> givenLayers(const Workspace& workspace, const Settings& chosen) {
    std::vector<SettingLayer> layers{
        {"workspace", layered({}, workspace.defaults(allSettings()), allSettings())}};
    if (const std::optional<Run> earlier = earlierRun(workspace, overlaid(merged(layers), chosen));
        earlier && earlier->plan().hasCaptioner()) {
        layers.push_back({"run " + earlier->name(), inheritedSettings(earlier->settings())});
    }
    layers.push_back({"implied", impliedBy(chosen, allSettings())});
    return layers;
}

bool generalizes(const MethodEntry& method) {
    return method.protocol == Protocol::Generalization && method.kind == RunKind::Trained;
}

/// For a method that may read the target's sentences to choose its model. Settings of projections and of word
/// detectors ask for the small one.
bool targetSuitsPretrained(const Workspace& workspace, const Settings& decided) {
    const std::string target = readOptions<ExperimentOptions>(decided).target;
    const bool asksForSmall = std::ranges::any_of(decided, [](const auto& entry) {
        const auto& [key, value] = entry;
        return (key.starts_with("sentences.") && key != "sentences.most") ||
               (key == "pairs.match" && settingText(value) == "detectors");
    });
    bool suits = false;
    if (!asksForSmall && !decided.contains("model") && contains(workspace.domainNames(), target)) {
        // A domain that cannot be read is reported when the run begins.
        ignoreInputError([&] {
            suits = styleOf(trainingText(*workspace.domain(target), readOptions<SplitOptions>(decided)))
                        .suitsPretrained();
        });
    }
    return suits;
}

/// The workspace's usual model, unless the papers' preset, the method or the data rules it out, or settings
/// are `decided` that only the Transformer has.
Settings usualModelOf(const Workspace& workspace, const MethodEntry& method, const Settings& decided) {
    const auto named = readOptions<ExperimentOptions>(decided);
    if (workspace.usualModel().empty() || named.preset == "paper" ||
        !(generalizes(method) || (method.choosesModel && targetSuitsPretrained(workspace, decided)))) {
        return {};
    }
    const std::vector<SettingSpec> ofUsual = settingsOf(method, findModel(workspace.usualModel()));
    const bool asksForOther = std::ranges::any_of(
        settingsOf(method, findModel(ExperimentOptions().model)), [&](const SettingSpec& spec) {
            return decided.contains(spec.key) && !contains(ofUsual, spec.key, &SettingSpec::key);
        });
    const bool bringsFeatures = std::ranges::any_of(workspace.domainNames(), [&](const std::string& name) {
        return (named.sources.empty() || name == named.target || contains(named.sources, name)) &&
               workspace.hasRegions(name);
    });
    return asksForOther || bringsFeatures ? Settings() : Settings{{"model", workspace.usualModel()}};
}

/// The specs, and the layers under `decided`.
Experiment withPresets(const Workspace& workspace, const Settings& decided) {
    const auto named = readOptions<ExperimentOptions>(decided);
    const auto preset = named.preset == "paper" ? &PresetValues::paper : &PresetValues::small;
    const MethodEntry& method = findMethod(named.method);
    const Settings& ofMethod = method.presets.*preset;
    const Settings usual = usualModelOf(workspace, method, decided);
    const ModelEntry& model =
        findModel(readOptions<ExperimentOptions>(overlaid(overlaid(usual, ofMethod), decided)).model);
    const auto inOrder = [&](const Settings& forModel, const Settings& forMethod) {
        const SettingLayer modelLayer{"model " + model.name, forModel};
        const SettingLayer methodLayer{"method " + method.name, forMethod};
        return model.backboneSetting.empty() ? std::vector{modelLayer, methodLayer}
                                             : std::vector{methodLayer, modelLayer};
    };

    Experiment experiment{.specs = settingsOf(method, model)};
    Settings declared = overlaid(defaultsOf(experiment.specs), usual);
    if (!workspace.usualEncoder().empty()) {
        declared["encoder.image"] = workspace.usualEncoder();
    }
    Settings ofPreset;
    const Settings ofPaper = merged(inOrder(model.presets.paper, method.presets.paper));
    for (SettingSpec& spec : experiment.specs) {
        if (spec.paperValue && named.preset == "paper") {
            ofPreset[spec.key] = *spec.paperValue;
        }
        if (ofPaper.contains(spec.key)) {
            spec.paperValue = spec.checked(ofPaper.at(spec.key));
        }
    }
    experiment.layers = {{"default", declared}, {"preset " + named.preset, ofPreset}};
    const bool choosesShare = generalizes(method) && !decided.contains(adapterShareSetting);
    const Settings ofModel = overlaid(model.presets.*preset, choosesShare ? model.generalizing : Settings());
    std::ranges::move(inOrder(ofModel, ofMethod), std::back_inserter(experiment.layers));
    return experiment;
}

std::vector<std::string> sourcesOf(const Workspace& workspace, const Settings& settings,
                                   const Settings& chosen) {
    auto named = readOptions<ExperimentOptions>(settings);
    const MethodPlan plan = planRun(settings);
    if (!chosen.contains("sources") && chosen.contains("target") && named.from.empty()) {
        // The workspace's default sources were listed with another target in mind.
        std::erase(named.sources, named.target);
    }
    const bool startsUntrained = named.from.empty() && plan.languageModel.empty();
    if (!plan.usesSources) {
        named.sources.clear();
    } else if (named.sources.empty() && !named.target.empty() &&
               (plan.fewestSources > 0 || startsUntrained)) {
        named.sources = possibleSources(workspace);
        std::erase(named.sources, named.target);
    }
    // In order of name, so that the order in which they were typed does not change a run.
    std::ranges::sort(named.sources);
    return named.sources;
}

/// Of the settings that all methods share.
void addIdle(const Settings& settings, MethodPlan& plan) {
    const bool validates = plan.protocol == Protocol::UpperBound ? plan.targetPairs == 0 : plan.sources > 0;
    plan.onlyIf(plan.usesSources, {"sources"}, "the run uses no source");
    plan.onlyIf(plan.hasCaptioner(), {"from"}, "the run has no captioner");
    plan.onlyIf(plan.readsFeatures(), {"encoder.grid", "encoder.regions"},
                "the run reads pictures only in the joint space");
    plan.onlyIf(!plan.sentenceModel.empty(), {"encoder.sentence"},
                "only LSML's guidance by sentences reads it");
    plan.onlyIf(plan.targetStore.sentences > 0, {"vlm.retrieved"},
                "the run embeds no sentence of the target");
    plan.onlyIf(plan.languageModel.empty() || plan.unpairedTarget, {subwordsSetting},
                "a pretrained captioner spells its words");
    plan.onlyIf(plan.unpairedTarget, {"vocabulary.target"}, "the target gives no unpaired sentences");
    plan.onlyIf(plan.languageModel.empty() || plan.unpairedTarget || plan.readsWords,
                {"vocabulary.min_count"}, "a pretrained captioner spells its words");
    plan.onlyIf(validates || (plan.unpairedTarget && plan.targetPictures), {"validation.count"},
                "the run validates on nothing");
    plan.onlyIf(validates, {"validation.images", "validation.select", "validation.patience"},
                "the run validates on nothing");
    plan.onlyIf(plan.protocol != Protocol::Adaptation, {"validation.select", "validation.patience"},
                "in adaptation the last checkpoint stands for the run");
    plan.onlyIf(readOptions<RunOptions>(settings).selection != Selection::Last, {"validation.patience"},
                "validation.select is last");
    plan.onlyIf(plan.critics,
                {"decode.planning_words", "decode.planning_threshold", "decode.planning_rollouts"},
                "the run has no critics");
    plan.onlyIf(plan.keepsTargetStore(), {"decode.vote_samples"}, "the run keeps no sentence of the target");
}

std::map<std::string, std::string> idleSettings(const Settings& settings, const Settings& chosen) {
    const auto named = readOptions<ExperimentOptions>(settings);
    MethodPlan plan = planRun(settings);
    addIdle(settings, plan);
    const Settings decided = layered({}, chosen, allSettings());
    const std::string owner =
        (plan.hasCaptioner() ? "the model " + named.model + " with " : "") + "the method " + named.method;
    std::map<std::string, std::string> idle;
    for (const SettingSpec& spec : allSettings()) {
        const std::string& key = spec.key;
        const std::size_t nameStart = key.find('.') + 1;
        const auto found = plan.idle.find(plan.idle.contains(key) ? key : key.substr(0, nameStart));
        // A run keeps the settings of each decoder, and epochs also scale a warm-up that is given in steps.
        const bool countsAnyway =
            key.starts_with("decode.") ||
            (key == "train.epochs" && readOptions<TrainOptions>(settings).warmupSteps > 0 &&
             plan.reads.contains(Reads::Schedule));
        if (!settings.contains(key)) {
            idle[key] = key.starts_with("style.") ? "only caption and review have a house style"
                                                  : owner + " has no such setting";
        } else if (found != plan.idle.end()) {
            const std::string own = named.method + '.' + key.substr(nameStart);
            idle[key] =
                found->second + (key.starts_with("train.") && settings.contains(own) ? "; set " + own : "");
        } else if (const std::string reason = overruling(spec, decided, allSettings());
                   !reason.empty() && !countsAnyway) {
            idle[key] = reason;
        }
    }
    return idle;
}

} // namespace

void Experiment::refuseIdle(const Settings& given) const {
    for (const auto& [key, reason] : idle) {
        if (given.contains(key)) {
            throw InputError(fmt::format("{} has no effect: {}", key, reason));
        }
    }
}

Experiment draftExperiment(const Workspace& workspace, const Settings& chosen) {
    const std::vector<SettingLayer> given = givenLayers(workspace, chosen);
    Experiment experiment = withPresets(workspace, overlaid(merged(given), chosen));
    append(experiment.layers, given);
    const Settings defaults = merged(experiment.layers);
    Settings& settings = experiment.settings;
    for (SettingSpec& spec : experiment.specs) {
        spec.defaultValue = spec.checked(defaults.at(spec.key));
        settings[spec.key] =
            chosen.contains(spec.key) ? spec.checked(chosen.at(spec.key)) : spec.defaultValue;
    }

    const auto named = readOptions<ExperimentOptions>(settings);
    const auto& settle = findMethod(named.method).settle;
    const bool precomputed =
        settle && contains(workspace.domainNames(), named.target) && workspace.hasRegions(named.target);
    Settings settled = settle ? settle(settings, chosen, precomputed) : Settings();
    std::erase_if(settled, [&](const auto& entry) { return !settings.contains(entry.first); });
    for (SettingSpec& spec : experiment.specs) {
        spec.defaultValue = settled.contains(spec.key) ? settled.at(spec.key) : spec.defaultValue;
    }
    if (const auto sources = sourcesOf(workspace, overlaid(settings, settled), chosen);
        sources != named.sources) {
        settled["sources"] = sources;
    }
    settings = overlaid(settings, settled);
    experiment.layers.insert(experiment.layers.end(), {{"chosen", chosen}, {"other settings", settled}});
    experiment.plan = planRun(settings);
    experiment.idle = idleSettings(settings, chosen);
    return experiment;
}

} // namespace crosscap
