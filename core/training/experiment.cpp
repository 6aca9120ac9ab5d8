#include "training/experiment.h"

#include "data/splits.h"
#include "methods/registry.h"
#include "support/strings.h"
#include "text/house_style.h"
#include "training/run_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace crosscap {
namespace {

void checkDomains(const Workspace& workspace, const ExperimentOptions& options, const MethodPlan& plan) {
    if (options.target.empty() && plan.protocol != Protocol::Generalization) {
        throw InputError(fmt::format("{} needs a target domain", options.method));
    }
    if (options.target.empty() && options.sources.empty() && plan.usesSources &&
        !workspace.domainNames().empty()) {
        throw InputError("choose a target domain: " + joined(workspace.domainNames(), ", "));
    }
    if (!options.target.empty()) {
        workspace.entry(options.target);
    }
    for (const std::string& source : options.sources) {
        workspace.entry(source);
        if (source == options.target) {
            throw InputError(fmt::format("'{}' cannot be both a source and the target", source));
        }
        if (workspace.isUnpaired(source)) {
            throw InputError(fmt::format(
                "'{}' cannot be a source, since its pictures have no captions of their own", source));
        }
        if (std::ranges::count(options.sources, source) > 1) {
            throw InputError(fmt::format("the sources name '{}' twice", source));
        }
    }
    if (!plan.hasCaptioner() && !options.from.empty()) {
        throw InputError(options.method + " trains nothing, so it cannot start from a run");
    }
    if (options.sources.empty() && plan.fewestSources > 0) {
        throw InputError(plan.withoutSource);
    }
    if (options.sources.size() < plan.fewestSources) {
        throw InputError(
            fmt::format("{} compares source domains with each other, so it needs at least {}; there is "
                        "only {}",
                        options.method, plan.fewestSources, joined(options.sources, ", ")));
    }
}

} // namespace

void ExperimentOptions::declare(SettingsBinder& settings) {
    settings.text("target", target, "The domain to generalize or adapt to.");
    settings.list("sources", sources, "The domains to train on; with none, all but the target.");
    settings.choice("method", method, mapped(methods(), &MethodEntry::name), "How to train.");
    settings.choice("model", model, mapped(models(), &ModelEntry::name), "The captioner.");
    settings.choice("preset", preset, {"small", "paper"},
                    "Defaults for minutes on a processor, or the papers' sizes and schedules.");
    settings.integer("seed", seed, {0, 9e15},
                     "Seed of the first weights, the batches and all else that is drawn.");
    settings.text("from", from, "A run whose captioner this one starts from.");
    settings.flag(sourcesByGapSetting, sourcesByGap,
                  "The sources were chosen by their gap to the target, so the run is labelled an oracle.");
}

Settings inheritedSettings(const Settings& earlier) {
    const MethodPlan plan = planRun(earlier);
    if (!plan.hasCaptioner()) {
        throw InputError("a run that retrieves has no model to start from");
    }
    Settings inherited = overlaid({{"sentences.project", false}}, plan.bequest);
    const std::set<std::string> kept{"model",
                                     "target",
                                     "sources",
                                     sourcesByGapSetting,
                                     "encoder",
                                     "split",
                                     settingText(earlier.at("model"))};
    std::ranges::copy_if(earlier, std::inserter(inherited, inherited.end()), [&](const auto& entry) {
        return kept.contains(entry.first.substr(0, entry.first.find('.')));
    });
    return inherited;
}

const std::vector<SettingSpec>& commonSettings() {
    static const std::vector<SettingSpec> specs =
        describeOptions<ExperimentOptions, ComputeOptions, TrainOptions, EncoderOptions, SplitOptions,
                        VocabularyOptions, RunOptions, DecodeOptions>();
    return specs;
}

std::vector<MethodInfo> methodInfos() {
    return mapped(methods(), [&](const MethodEntry& entry) {
        return MethodInfo{entry.name, entry.summary, entry.protocol, entry.kind == RunKind::Trained};
    });
}

const std::vector<SettingSpec>& allSettings() {
    static const std::vector<SettingSpec> all = [] {
        std::vector<SettingSpec> specs = commonSettings();
        const auto addOnce = [&](const SettingSpec& spec) {
            if (!contains(specs, spec.key, &SettingSpec::key)) {
                specs.push_back(spec);
            }
        };
        for (const ModelEntry& model : models()) {
            std::ranges::for_each(model.settings, addOnce);
        }
        for (const MethodEntry& method : methods()) {
            for (SettingSpec spec : method.settings) {
                // A field's own value is what a stored run without that key had.
                if (spec.key.starts_with(method.name + '.') && method.presets.small.contains(spec.key)) {
                    spec.defaultValue = spec.checked(method.presets.small.at(spec.key));
                }
                addOnce(spec);
            }
        }
        append(specs, describeOptions<HouseStyle>());
        // A workspace or a sweep may tune sampling or planning without choosing that for each of its runs.
        for (SettingSpec& spec : specs) {
            std::erase_if(spec.implied, [](const auto& entry) {
                return entry.first == "decode.decoder" && settingText(entry.second) != "beam";
            });
        }
        return specs;
    }();
    return all;
}

std::vector<std::string> possibleSources(const Workspace& workspace) {
    std::vector<std::string> names = workspace.domainNames();
    std::erase_if(names, [&](const std::string& name) {
        return workspace.isUnpaired(name) || workspace.isOfCorrections(name);
    });
    return names;
}

EncoderOptions workspaceEncoders(const Workspace& workspace, const Settings& chosen) {
    const std::vector<SettingSpec> specs = describeOptions<EncoderOptions, ComputeOptions>();
    Settings settings = workspace.defaults(allSettings());
    settings.erase(visionLanguageSetting); // it is the encoder of its own runs alone
    settings = overlaid(settings, checkedSettings(chosen, specs));
    if (!workspace.usualEncoder().empty()) {
        settings.try_emplace("encoder.image", workspace.usualEncoder());
    }
    return encoderOptions(settings);
}

Settings withLaterSettings(Settings stored) {
    const auto named = readOptions<ExperimentOptions>(stored);
    stored.merge(stored.contains("method") ? defaultsOf(findMethod(named.method).settings) : Settings());
    stored.merge(stored.contains("model") ? defaultsOf(findModel(named.model).settings) : Settings());
    if (stored.contains("method")) {
        stored.try_emplace(sourcesByGapSetting, false);
    }
    if (stored.contains("train.steps")) {
        stored.merge(defaultsOf(describeOptions<RunOptions>()));
        stored.try_emplace(subwordsSetting, false);
    }
    if (stored.contains("decode.decoder")) {
        stored.merge(defaultsOf(describeOptions<DecodeOptions>()));
    }
    return stored;
}

Settings departuresFromDefaults(const Workspace& workspace, const Settings& resolved) {
    // A run of an earlier release lacks the settings that its own now imply.
    const Settings settings = layered({}, resolved, allSettings());
    const Experiment experiment = draftExperiment(workspace, settings);
    Settings departures = experiment.withoutIdle(settings);
    for (const SettingSpec& spec : experiment.specs) {
        // The defaults of all others follow from these.
        const bool deciding =
            spec.key == "method" || spec.key == "model" || spec.key == "target" || spec.key == "sources";
        if (!deciding && settings.contains(spec.key) && settings.at(spec.key) == spec.defaultValue) {
            departures.erase(spec.key);
        }
    }
    // Some of those defaults were implied by what has now been left out.
    for (const auto& [key, value] : draftExperiment(workspace, departures).settings) {
        if (settings.contains(key) && settings.at(key) != value && !experiment.idle.contains(key)) {
            departures[key] = settings.at(key);
        }
    }
    return departures;
}

std::string proposedAdaptation(const Domain& target) {
    const bool hasImages = target.regions || std::ranges::any_of(target.items, [](const Item& item) {
                               return !item.file.empty();
                           });
    return hasImages ? "pseudo-pairs" : "text-only";
}

Protocol protocolOfMethod(const std::string& method) {
    const auto found = std::ranges::find(methods(), method, &MethodEntry::name);
    return found == methods().end() ? Protocol::Generalization : found->protocol;
}

std::vector<std::string> trainedDomains(const Settings& settings, const RunPlan& plan) {
    auto options = readOptions<ExperimentOptions>(settings);
    if (plan.protocol != Protocol::Generalization) {
        options.sources.push_back(options.target);
    }
    return options.sources;
}

Settings resolveExperiment(const Workspace& workspace, const Settings& chosen) {
    Settings settings = draftExperiment(workspace, checkedSettings(chosen, allSettings())).settings;
    const auto options = readOptions<ExperimentOptions>(settings);
    if (const auto earlier =
            options.from.empty() ? std::nullopt : std::optional(Run::open(workspace, options.from));
        earlier && !earlier->plan().hasCaptioner()) {
        throw InputError(fmt::format("run '{}' holds {} and no model to start from", options.from,
                                     earlier->plan().isExperiment() ? "sentences to retrieve"
                                                                    : "another tool's captions"));
    }
    checkDomains(workspace, options, planRun(settings));
    findModel(options.model).check(settings);
    if (const auto& check = findMethod(options.method).check) {
        check(settings);
    }
    if (readOptions<DecodeOptions>(settings).decoder == Decoder::Vote &&
        !planRun(settings).keepsTargetStore()) {
        throw InputError(voteWithoutSentences);
    }
    return settings;
}

} // namespace crosscap
