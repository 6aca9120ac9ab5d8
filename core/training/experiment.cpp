#include "training/experiment.h"

#include "data/splits.h"
#include "methods/adaptation/checks.h"
#include "methods/adaptation/options.h"
#include "methods/registry.h"
#include "runs/run.h"
#include "support/strings.h"
#include "training/run_options.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

template <class Entry>
std::vector<std::string> namesOf(const std::vector<Entry>& entries) {
    std::vector<std::string> names;
    names.reserve(entries.size());
    for (const Entry& entry : entries) {
        names.push_back(entry.name);
    }
    return names;
}

const std::vector<SettingSpec>& commonSettings() {
    static const std::vector<SettingSpec> specs =
        describeOptions<ExperimentOptions, ComputeOptions, TrainOptions, EncoderOptions, SplitOptions,
                        VocabularyOptions, RunOptions, DecodeOptions>();
    return specs;
}

void addNew(std::vector<SettingSpec>& specs, const std::vector<SettingSpec>& more) {
    for (const SettingSpec& spec : more) {
        if (std::ranges::find(specs, spec.key, &SettingSpec::key) == specs.end()) {
            specs.push_back(spec);
        }
    }
}

Settings inheritedFrom(const Run& earlier) {
    if (!earlier.settings().contains("model")) {
        throw InputError(
            fmt::format("run '{}' holds {} and no model to start from", earlier.name(),
                        retrieves(earlier.settings()) ? "sentences to retrieve" : "another tool's captions"));
    }
    return inheritedSettings(earlier.settings());
}

/// Those that apply with no captioner.
std::vector<SettingSpec> retrievalSettings() {
    std::vector<SettingSpec> specs =
        describeOptions<ExperimentOptions, ComputeOptions, EncoderOptions, SplitOptions>();
    std::erase_if(specs, [](const SettingSpec& spec) {
        return spec.key == "model" || spec.key == "encoder.sentence" || spec.key == "encoder.regions";
    });
    return specs;
}

std::vector<SettingSpec> settingsOf(const MethodEntry& method, const ModelEntry& model) {
    if (!method.create) {
        return retrievalSettings();
    }
    std::vector<SettingSpec> specs = method.trains
                                         ? commonSettings()
                                         : describeOptions<ExperimentOptions, ComputeOptions, EncoderOptions,
                                                           SplitOptions, DecodeOptions>();
    if (model.backboneSetting == visionLanguageSetting) {
        std::erase_if(specs, [](const SettingSpec& spec) {
            return spec.key.starts_with("encoder.") && spec.key != "encoder.sentence";
        });
    }
    addNew(specs, model.settings);
    return specs;
}

/// Whether a method that can do without sources takes them when none is named.
bool wantsSources(const Settings& settings) {
    const bool untrained = settingText(settings.at("from")).empty() && backboneOf(settings).empty();
    return untrained || adaptationNeedsSources(settings);
}

void checkDomains(const Workspace& workspace, const ExperimentOptions& options, std::size_t needed) {
    const MethodEntry& method = findMethod(options.method);
    if (options.target.empty() && method.protocol != Protocol::Generalization) {
        throw InputError(fmt::format("{} needs a target domain", options.method));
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
    if (!method.create && !options.from.empty()) {
        throw InputError(options.method + " trains nothing, so it cannot start from a run");
    }
    if (options.sources.empty() && needed > 0) {
        throw InputError("there is no source domain to train on: add one besides the target");
    }
    if (options.sources.size() < needed) {
        throw InputError(
            fmt::format("{} compares source domains with each other, so it needs at least {}; there is "
                        "only {}",
                        options.method, needed, joined(options.sources, ", ")));
    }
}

} // namespace

void ExperimentOptions::declare(SettingsBinder& settings) {
    settings.text("target", target, "The domain to generalize or adapt to.");
    settings.list("sources", sources, "The domains to train on; with none, all but the target.");
    settings.choice("method", method, namesOf(methods()), "How to train.");
    settings.choice("model", model, namesOf(models()), "The captioner.");
    settings.choice("preset", preset, {"small", "paper"},
                    "Defaults for minutes on a processor, or the papers' sizes and schedules.");
    settings.integer("seed", seed, {0, 9e15},
                     "Seed of the first weights, the batches and all else that is drawn.");
    settings.text("from", from, "A run whose captioner this one starts from.");
}

Settings inheritedSettings(Settings earlier) {
    if (retrieves(earlier)) {
        throw InputError("a run that retrieves has no model to start from");
    }
    const bool taught = usesPseudoPairs(earlier);
    const std::string modelPrefix = settingText(earlier.at("model")) + '.';
    std::erase_if(earlier, [&](const auto& entry) {
        const std::string& key = entry.first;
        return key != "model" && key != "target" && key != "sources" && !key.starts_with(modelPrefix) &&
               !key.starts_with("encoder.") && !key.starts_with("split.") && !key.starts_with("pairs.") &&
               !key.starts_with("sentences.") && key != "adversarial.sentences";
    });
    earlier.try_emplace("sentences.project", false);
    if (taught) {
        earlier.insert({{"adversarial.teacher_forcing", 0.0},
                        {"adversarial.rate", gentleAdversarialRate},
                        {"finetune.unpaired", true}});
    } else {
        std::erase_if(earlier, [](const auto& entry) { return entry.first.starts_with("pairs."); });
    }
    return earlier;
}

std::vector<MethodInfo> methodInfos() {
    std::vector<MethodInfo> infos;
    for (const MethodEntry& entry : methods()) {
        infos.push_back({entry.name, entry.summary, entry.protocol, entry.create && entry.trains});
    }
    return infos;
}

const std::vector<SettingSpec>& allSettings() {
    static const std::vector<SettingSpec> all = [] {
        std::vector<SettingSpec> specs = commonSettings();
        for (const ModelEntry& model : models()) {
            addNew(specs, model.settings);
        }
        for (const MethodEntry& method : methods()) {
            // A field's own value is what a stored run without that key had.
            std::vector<SettingSpec> own = method.settings;
            for (SettingSpec& spec : own) {
                if (spec.key.starts_with(method.name + '.') && method.presets.small.contains(spec.key)) {
                    spec.defaultValue = spec.checked(method.presets.small.at(spec.key));
                }
            }
            addNew(specs, own);
        }
        return specs;
    }();
    return all;
}

std::vector<SettingSpec> applicableSettings(const Workspace& workspace, const Settings& chosen) {
    Settings given = layered({}, workspace.defaults(allSettings()), allSettings());
    if (const auto from = readOptions<ExperimentOptions>(overlaid(given, chosen)).from; !from.empty()) {
        given = overlaid(given, inheritedFrom(Run::open(workspace, from)));
    }
    given = overlaid(given, impliedBy(chosen, allSettings()));
    const Settings decided = overlaid(given, chosen);
    const auto named = readOptions<ExperimentOptions>(decided);
    const bool paper = named.preset == "paper";
    const MethodEntry& method = findMethod(named.method);
    const Settings ofMethod = overlaid(paper ? method.presets.paper : method.presets.small,
                                       method.defaultsGiven ? method.defaultsGiven(decided) : Settings());
    const ModelEntry& model = findModel(readOptions<ExperimentOptions>(overlaid(ofMethod, decided)).model);
    const auto presets = [&](const Settings& forModel, const Settings& forMethod) {
        return model.backboneSetting.empty() ? overlaid(forModel, forMethod) : overlaid(forMethod, forModel);
    };
    const Settings defaults =
        overlaid(presets(paper ? model.presets.paper : model.presets.small, ofMethod), given);
    const Settings ofPaper = presets(model.presets.paper, method.presets.paper);

    std::vector<SettingSpec> specs = settingsOf(method, model);
    addNew(specs, method.settings);
    for (SettingSpec& spec : specs) {
        if (ofPaper.contains(spec.key)) {
            spec.paperValue = spec.checked(ofPaper.at(spec.key));
        }
        if (defaults.contains(spec.key)) {
            spec.defaultValue = spec.checked(defaults.at(spec.key));
        } else if (paper && spec.paperValue) {
            spec.defaultValue = *spec.paperValue;
        } else if (spec.key == "encoder.image" && !workspace.usualEncoder().empty()) {
            spec.defaultValue = workspace.usualEncoder();
        }
    }
    return specs;
}

bool retrieves(const Settings& settings) {
    return settings.contains("retrieval.sentences");
}

bool trainsCaptioner(const Settings& settings) {
    return settings.contains("train.steps");
}

bool needsSources(const Settings& settings) {
    const auto method = settings.find("method");
    return method == settings.end() ||
           std::ranges::count(methods(), settingText(method->second), &MethodEntry::name) == 0 ||
           sourcesNeeded(settings) > 0;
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
    for (const auto& [key, value] : chosen) {
        settings[key] = findSetting(specs, key).checked(value);
    }
    if (!workspace.usualEncoder().empty()) {
        settings.try_emplace("encoder.image", workspace.usualEncoder());
    }
    return encoderOptions(settings);
}

Settings departuresFromDefaults(const Workspace& workspace, const Settings& resolved) {
    // A run of an earlier release lacks the settings that its own now imply.
    const Settings settings = layered({}, resolved, allSettings());
    Settings departures = settings;
    for (const SettingSpec& spec : applicableSettings(workspace, settings)) {
        // The defaults of all others follow from these.
        const bool deciding =
            spec.key == "method" || spec.key == "model" || spec.key == "target" || spec.key == "sources";
        if (!deciding && settings.contains(spec.key) && settings.at(spec.key) == spec.defaultValue) {
            departures.erase(spec.key);
        }
    }
    for (const auto& [key, value] : impliedBy(departures, allSettings())) {
        if (settings.contains(key) && settings.at(key) != value) {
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

std::vector<std::string> trainedDomains(const Settings& settings) {
    if (!settings.contains("method")) {
        return {};
    }
    auto options = readOptions<ExperimentOptions>(settings);
    if (protocolOfMethod(options.method) != Protocol::Generalization) {
        options.sources.push_back(options.target);
    }
    return options.sources;
}

Settings resolveExperiment(const Workspace& workspace, Settings chosen) {
    std::erase_if(chosen, [](const auto& entry) { return warnIfRetired(entry.first); });
    for (const auto& [key, value] : chosen) {
        findSetting(allSettings(), key).checked(value);
    }
    Settings settings;
    for (const SettingSpec& spec : applicableSettings(workspace, chosen)) {
        settings[spec.key] =
            chosen.contains(spec.key) ? spec.checked(chosen.at(spec.key)) : spec.defaultValue;
    }
    auto options = readOptions<ExperimentOptions>(settings);
    settleAdaptation(settings, chosen, !options.target.empty() && workspace.hasRegions(options.target));
    if (!chosen.contains("sources") && chosen.contains("target") && options.from.empty()) {
        // The workspace's default sources were listed with another target in mind.
        std::erase(options.sources, options.target);
    }
    if (!usesSources(settings)) {
        options.sources.clear();
    } else if (options.sources.empty() && (needsSources(settings) || wantsSources(settings))) {
        options.sources = possibleSources(workspace);
        if (options.target.empty() && !workspace.domainNames().empty()) {
            throw InputError("choose a target domain: " + joined(workspace.domainNames(), ", "));
        }
        std::erase(options.sources, options.target);
    }
    // In order of name, so that the order in which they were typed does not change a run.
    std::ranges::sort(options.sources);
    settings["sources"] = options.sources;
    checkDomains(workspace, options, sourcesNeeded(settings));
    findModel(options.model).check(settings);
    if (const auto& check = findMethod(options.method).check) {
        check(settings);
    }
    return settings;
}

} // namespace crosscap
