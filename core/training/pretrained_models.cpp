#include "training/pretrained_models.h"

#include "arrays/safetensors.h"
#include "features/joint_space.h"
#include "methods/planning.h"
#include "pretrained/language/language_model.h"
#include "support/json.h"
#include "training/experiment.h"
#include "training/internal/store_guard.h"
#include "training/run_inputs.h"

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

void addModel(std::vector<std::string>& names, const std::string& name) {
    if (!name.empty() && name != builtinImageEncoder && name != builtinSentenceEncoder &&
        !contains(names, name)) {
        names.push_back(name);
    }
}

} // namespace

PretrainedModels pretrainedModelsOf(const Workspace& workspace, const Run& run) {
    const RunPlan& plan = run.plan();
    const Json description = checkpointDescription(run.weightsFile(run.selectedStep().value_or(0)));
    PretrainedModels models{.imageEncoder = description.value("encoder", "")};
    const auto add = std::bind_front(addModel, std::ref(models.names));
    if (plan.isExperiment() && !plan.projects()) {
        add(models.imageEncoder.starts_with("precomputed")
                ? "the maker of the precomputed features"
                : description.value("encoder_name", encoderOptions(run.settings()).image));
    }
    add(plan.languageModel);
    add(checkpointDescription(sentenceStoreOf(run.folder())).value("encoder_name", ""));
    add(description.value("joint_encoder", ""));
    std::set<std::string> visited;
    for (std::optional<Run> next = run; next && visited.insert(next->name()).second;
         next = earlierRun(workspace, next->settings())) {
        add(next->plan().sentenceModel);
    }
    return models;
}

NeededModels modelsNeededBy(const Settings& settings) {
    const RunPlan plan = planRun(settings);
    const std::string encoder = encoderOptions(settings).image;
    NeededModels needed;
    for (const std::string& name :
         {plan.readsFeatures() ? encoder : "", plan.languageModel, plan.sentenceModel}) {
        addModel(needed.names, name);
    }
    if (plan.store.sentences > 0 || plan.targetStore.sentences > 0 || plan.jointGuidance) {
        needed.jointSpaceOf = encoder;
    }
    return needed;
}

void fetchLanguageModel(const Workspace& workspace, const std::string& model, const Job& job) {
    if (const std::string name = draftExperiment(workspace, {{"model", model}}).plan.languageModel;
        !name.empty()) {
        pretrained::LanguageModel::open(name, workspace.folder(), job);
    }
}

std::vector<Download> pendingDownloads(const Workspace& workspace, const NeededModels& needed,
                                       const Job& job) {
    std::vector<std::string> names;
    std::ranges::for_each(needed.names, std::bind_front(addModel, std::ref(names)));
    if (needed.jointSpaceOf) {
        addModel(names, jointEncoderOf({.image = *needed.jointSpaceOf}, workspace.folder(), job));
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
