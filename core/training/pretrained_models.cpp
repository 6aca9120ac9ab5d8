#include "training/pretrained_models.h"

#include "arrays/safetensors.h"
#include "methods/lsml/options.h"
#include "support/json.h"
#include "training/experiment.h"

#include <set>

namespace crosscap {
namespace {

/// What its checkpoint says of itself; an empty object without a sound one.
Json checkpointDescription(const Run& run) {
    try {
        const std::optional<std::int64_t> step = run.selectedStep();
        auto metadata =
            step ? SafetensorsFile(run.weightsFile(*step)).metadata() : std::map<std::string, std::string>();
        return tryParseJson(metadata["crosscap"]).value_or(Json::object());
    } catch (const InputError&) {
        return Json::object();
    }
}

bool usesSentenceModel(const Settings& settings) {
    const Guidance guidance = readOptions<LsmlOptions>(settings).guidance;
    return settings.contains("lsml.guidance") &&
           (guidance == Guidance::Sentence || guidance == Guidance::Both);
}

} // namespace

PretrainedModels pretrainedModelsOf(const Workspace& workspace, const Run& run) {
    if (!run.settings().contains("method")) {
        return {};
    }
    const Json description = checkpointDescription(run);
    PretrainedModels models{.imageEncoder = description.value("encoder", "")};
    const auto add = [&](const std::string& name) {
        if (name != builtinImageEncoder && name != builtinSentenceEncoder &&
            std::ranges::count(models.names, name) == 0) {
            models.names.push_back(name);
        }
    };
    add(models.imageEncoder.starts_with("precomputed")
            ? "the maker of the precomputed features"
            : description.value("encoder_name", encoderOptions(run.settings()).image));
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

} // namespace crosscap
