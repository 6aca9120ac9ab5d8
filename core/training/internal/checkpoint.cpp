#include "training/internal/checkpoint.h"

#include "features/backbones.h"
#include "methods/registry.h"
#include "runs/step_log.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

namespace crosscap {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceShare, source, share, bigrams)

namespace {

constexpr int formatVersion = 1;

fs::path stateFile(const Run& run, std::int64_t step) {
    return run.checkpointFolder() / fmt::format("state-{:08}.safetensors", step);
}

/// Of tensors that are contiguous and on the host.
std::string checksum(const std::string& description, const NamedTensors& tensors) {
    std::uint64_t sum = hash64(description);
    for (const auto& [name, tensor] : tensors) {
        sum = hash64({static_cast<const char*>(tensor.data_ptr()), tensor.nbytes()}, hash64(name, sum));
    }
    return fmt::format("{:016x}", sum);
}

ModelCard withWholeShape(ModelCard card, Backbone backbone) {
    if (backbone && !card.backbone.empty() && card.backbone != backbone->identity()) {
        throw InputError(
            fmt::format("the run was trained on the language model {}, but {} is now another ({})",
                        card.backbone, backboneOf(card.settings), backbone->identity()));
    }
    card.backbone = backbone ? backbone->identity() : "";
    card.shape.backbone = std::move(backbone);
    card.shape.pieces = card.subwords.empty() ? nullptr : std::make_shared<Pieces>(splitterOf(card.subwords));
    return card;
}

MethodContext contextFor(const ModelCard& card) {
    const auto named = readOptions<ExperimentOptions>(card.settings);
    MethodContext context{.settings = card.settings,
                          .vocabulary = card.vocabulary,
                          .init = {Random(named.seed, hash64("weights")),
                                   resolveCompute(readOptions<ComputeOptions>(card.settings))}};
    context.captioner = findModel(named.model).create(context.init, card.shape, card.settings);
    return context;
}

} // namespace

void writeChecked(const fs::path& file, const Json& description, NamedTensors tensors) {
    for (auto& [name, tensor] : tensors) {
        tensor = tensor.detach().cpu().contiguous();
    }
    const std::string text = toJsonText(description);
    const std::string sum = checksum(text, tensors);
    writeTensorFile(
        file, {std::move(tensors),
               {{"format_version", std::to_string(formatVersion)}, {"crosscap", text}, {"checksum", sum}}});
}

std::pair<Json, NamedTensors> readChecked(const fs::path& file) {
    TensorFile stored;
    try {
        stored = readTensorFile(file);
    } catch (const InputError& error) {
        throw DamagedCheckpoint(error.what());
    }
    checkFormatVersion(file, parseInteger(stored.metadata["format_version"]).value_or(formatVersion),
                       formatVersion);
    if (stored.metadata["checksum"] != checksum(stored.metadata["crosscap"], stored.tensors)) {
        throw DamagedCheckpoint(file, "is damaged: its checksum does not match");
    }
    return {parseJson(stored.metadata["crosscap"]), std::move(stored.tensors)};
}

Backbone loadBackbone(const Workspace& workspace, const Settings& settings, const Job& job) {
    const std::string name = backboneOf(settings);
    if (name.empty() &&
        settings.contains(findModel(readOptions<ExperimentOptions>(settings).model).backboneSetting)) {
        throw InputError("the name of the language model is empty");
    }
    return name.empty() ? nullptr
                        : sharedLanguageModel(name, workspace.cacheFolder(),
                                              readOptions<ComputeOptions>(settings), job);
}

Network::Network(ModelCard card, Backbone backbone)
    : card_(withWholeShape(std::move(card), std::move(backbone))), context_(contextFor(card_)),
      method_(findMethod(settingText(card_.settings.at("method"))).create(context_)) {}

NamedTensors Network::weights() const {
    NamedTensors tensors = captioner().state("captioner.");
    tensors.merge(method_->state("method."));
    return tensors;
}

void Network::restore(const NamedTensors& weights) const {
    captioner().restore(weights, "captioner.");
    method_->restore(weights, "method.");
}

void Network::checkFeatures(const ImageFeatures& features, const std::string& run) const {
    if (features.identity() != card_.encoder) {
        throw InputError(fmt::format(
            "run '{}' was trained on features of {}, and cannot read those of another encoder ({})", run,
            card_.encoder, features.identity()));
    }
}

std::string precisionOf(const Settings& settings, const Backbone& backbone) {
    const Compute own = resolveCompute(readOptions<ComputeOptions>(settings));
    return (backbone ? backbone->about().compute : Compute{own.device, own.type}).precisionName();
}

void writeWeights(const Run& run, std::int64_t step, const Network& network) {
    const ModelCard& card = network.card();
    Json seen = Json::object();
    for (const auto& [domain, given] : card.seen) {
        seen[domain] = given == Protocol::UpperBound ? "pairs" : "unpaired";
    }
    Json description{{"step", step},
                     {"settings", card.settings},
                     {"vocabulary", card.vocabulary.words()},
                     {"encoder", card.encoder},
                     {"feature_width", card.shape.featureWidth},
                     {"grid_side", card.shape.gridSide},
                     {"seen", std::move(seen)},
                     {"precision", precisionOf(card.settings, card.shape.backbone)}};
    if (!card.backbone.empty()) {
        description["backbone"] = card.backbone;
    }
    if (!card.jointEncoder.empty()) {
        description["joint_encoder"] = card.jointEncoder;
    }
    if (!card.subwords.empty()) {
        description["subwords"] = card.subwords;
    }
    if (!card.shares.empty()) {
        description["shares"] = card.shares;
    }
    if (card.shape.jointWidth > 0) {
        description["joint_width"] = card.shape.jointWidth;
    }
    writeChecked(run.weightsFile(step), description, network.weights());
}

StoredWeights readWeights(const Run& run, std::int64_t step) {
    auto [description, tensors] = readChecked(run.weightsFile(step));
    ModelCard card{.settings = description.at("settings").get<Settings>(),
                   .vocabulary = Vocabulary(description.at("vocabulary").get<std::vector<std::string>>()),
                   .encoder = description.at("encoder"),
                   .backbone = description.value("backbone", ""),
                   .jointEncoder = description.value("joint_encoder", ""),
                   .shares = description.value("shares", std::vector<SourceShare>()),
                   .subwords = description.value("subwords", std::vector<std::string>())};
    card.shape = {card.vocabulary.size(), description.at("feature_width"), description.at("grid_side")};
    card.shape.jointWidth = description.value("joint_width", 0);
    for (const auto& [domain, given] : description.at("seen").items()) {
        card.seen[domain] = given == "pairs" ? Protocol::UpperBound : Protocol::Adaptation;
    }
    return {step, std::move(card), std::move(tensors), description.value("precision", "")};
}

StoredWeights readSelectedWeights(const Run& run) {
    const RunStatus status = run.status();
    std::vector<std::int64_t> steps = run.checkpointSteps();
    if (steps.empty()) {
        throw InputError(run.folder(), !run.plan().isExperiment()
                                           ? "has another tool's captions, and no model"
                                           : "has no checkpoint yet");
    }
    const std::int64_t wanted = status.selectedStep > 0 ? status.selectedStep : steps.back();
    // From the selected one back to the first, then the later ones.
    std::reverse(steps.begin(), std::ranges::upper_bound(steps, wanted));
    for (const std::int64_t step : steps) {
        try {
            StoredWeights weights = readWeights(run, step);
            if (step != wanted) {
                spdlog::warn("run '{}': step {} takes the place of step {}", run.name(), step, wanted);
            }
            return weights;
        } catch (const DamagedCheckpoint& error) {
            spdlog::warn("{}", error.what());
        }
    }
    throw DamagedCheckpoint(run.checkpointFolder(), "holds no sound checkpoint");
}

void writeTrainerState(const Run& run, std::int64_t step, const TrainerState& state) {
    writeChecked(stateFile(run, step), state.progress, state.tensors);
}

TrainerState readTrainerState(const Run& run, std::int64_t step) {
    auto [progress, tensors] = readChecked(stateFile(run, step));
    return {std::move(progress), std::move(tensors)};
}

void pruneCheckpoints(const Run& run, std::size_t resumable, std::vector<std::int64_t> pinned,
                      std::size_t spread) {
    std::vector<std::int64_t> steps = run.checkpointSteps();
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (index + resumable < steps.size()) {
            fs::remove(stateFile(run, steps[index]));
        } else {
            pinned.push_back(steps[index]);
        }
    }
    const auto spare = [&](std::int64_t step) { return step != steps.back() && !contains(pinned, step); };
    while (std::cmp_greater(std::ranges::count_if(steps, spare), spread)) {
        // The one whose loss leaves the smallest gap.
        std::size_t dropped = 0;
        std::int64_t smallestGap = std::numeric_limits<std::int64_t>::max();
        for (std::size_t index = 0; index + 1 < steps.size(); ++index) {
            const std::int64_t gap = steps[index + 1] - (index == 0 ? -steps[0] : steps[index - 1]);
            if (spare(steps[index]) && gap < smallestGap) {
                smallestGap = gap;
                dropped = index;
            }
        }
        fs::remove(run.weightsFile(steps[dropped]));
        steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(dropped));
    }
}

void rewindRun(const Run& run, std::int64_t step) {
    for (const std::int64_t later : run.checkpointSteps()) {
        if (later > step) {
            fs::remove(run.weightsFile(later));
        }
    }
    std::error_code noFolder;
    for (const fs::path& folder : {run.folder(), run.checkpointFolder()}) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, noFolder)) {
            const std::string stem = entry.path().stem();
            const bool laterState = stem.starts_with("state-") && parseInteger(stem.substr(6)) > step;
            if (laterState || entry.path().extension() == ".partial") {
                fs::remove(entry.path());
            } else if (entry.path().extension() == ".jsonl") {
                cutStepLog(entry.path(), step);
            }
        }
    }
}

} // namespace crosscap
