#include "training/pretrained_models.h"

#include "arrays/safetensors.h"
#include "features/joint_space.h"
#include "methods/adaptation/options.h"
#include "methods/lsml/options.h"
#include "models/language/options.h"
#include "models/registry.h"
#include "pretrained/language/language_model.h"
#include "support/json.h"
#include "training/experiment.h"
#include "training/internal/pretrained_parts.h"

#include <set>

namespace crosscap {
namespace {

/// What a checkpoint says of itself; an empty object without a sound one.
Json checkpointDescription(const fs::path& file) {
    try {
        std::map<std::string, std::string> metadata = SafetensorsFile(file).metadata();
        return tryParseJson(metadata["crosscap"]).value_or(Json::object());
    } catch (const InputError&) {
        return Json::object();
    }
}

bool usesSentenceModel(const Settings& settings) {
    return settings.contains("lsml.guidance") && readOptions<LsmlOptions>(settings).usesSentences();
}

} // namespace

PretrainedModels pretrainedModelsOf(const Workspace& workspace, const Run& run) {
    if (const auto served = run.settings().find("server.model"); served != run.settings().end()) {
        return {{settingText(served->second)}};
    }
    if (!run.settings().contains("method")) {
        return {};
    }
    const Json description = checkpointDescription(run.weightsFile(run.selectedStep().value_or(0)));
    PretrainedModels models{.imageEncoder = description.value("encoder", "")};
    const auto add = [&](const std::string& name) {
        if (name != builtinImageEncoder && name != builtinSentenceEncoder &&
            std::ranges::count(models.names, name) == 0) {
            models.names.push_back(name);
        }
    };
    if (!projects(run.settings())) {
        add(models.imageEncoder.starts_with("precomputed")
                ? "the maker of the precomputed features"
                : description.value("encoder_name", encoderOptions(run.settings()).image));
    }
    if (const std::string backbone = backboneOf(run.settings()); !backbone.empty()) {
        add(backbone);
    }
    if (readOptions<PrefixOptions>(run.settings()).retrieved > 0) {
        add(checkpointDescription(sentenceStoreOf(run.folder())).value("encoder_name", builtinImageEncoder));
    }
    add(description.value("joint_encoder", builtinImageEncoder));
    std::set<std::string> visited;
    for (Settings settings = run.settings();;) {
        if (usesSentenceModel(settings)) {
            add(encoderOptions(settings).sentence);
        }
        const std::string from = readOptions<ExperimentOptions>(settings).from;
        if (from.empty() || !visited.insert(from).second || !fs::exists(workspace.runsFolder() / from)) {
            return models;
        }
        settings = Run::open(workspace, from).settings();
    }
}

NeededModels modelsNeededBy(const Settings& settings) {
    const EncoderOptions encoders = encoderOptions(settings);
    const bool readsOnlyJointVectors = retrieves(settings) || projects(settings);
    NeededModels needed{{readsOnlyJointVectors ? "" : encoders.image, backboneOf(settings),
                         usesSentenceModel(settings) ? encoders.sentence : ""}};
    std::erase_if(needed.names, [](const std::string& name) {
        return name.empty() || name == builtinImageEncoder || name == builtinSentenceEncoder;
    });
    if (readsOnlyJointVectors || storesTargetSentences(settings) || guidesJointly(settings) ||
        readOptions<PrefixOptions>(settings).retrieved > 0) {
        needed.jointSpaceOf = encoders.image;
    }
    return needed;
}

void fetchLanguageModel(const Workspace& workspace, const std::string& model, const Job& job) {
    Settings usual;
    for (const SettingSpec& spec : applicableSettings(workspace, {{"model", model}})) {
        usual[spec.key] = spec.defaultValue;
    }
    if (const std::string name = backboneOf(usual); !name.empty()) {
        pretrained::LanguageModel::open(name, workspace.folder(), job);
    }
}

std::vector<Download> pendingDownloads(const Workspace& workspace, const NeededModels& needed,
                                       const Job& job) {
    std::set<std::string> names(needed.names.begin(), needed.names.end());
    if (needed.jointSpaceOf) {
        names.insert(jointEncoderOf({.image = *needed.jointSpaceOf}, workspace.folder(), job));
    }
    std::vector<Download> downloads;
    for (const std::string& name : names) {
        hub::ModelFiles files(name, workspace.folder(), job);
        if (const std::int64_t bytes = pretrained::weightBytesToFetch(files); bytes > 0) {
            downloads.push_back({name, bytes});
        }
    }
    return downloads;
}

} // namespace crosscap
