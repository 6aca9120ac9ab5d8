#include "training/internal/untrained_run.h"

#include "training/experiment.h"
#include "training/guarded_splits.h"
#include "training/internal/trainer.h"

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

constexpr std::int64_t onlyStep = 1;

std::unique_ptr<Network> untrainedNetwork(const Workspace& workspace, const Settings& settings,
                                          const PretrainedParts& parts,
                                          const std::optional<StoredWeights>& earlier, const Job& job) {
    const auto named = readOptions<ExperimentOptions>(settings);
    ModelCard card = untrainedCard(workspace, settings, job);
    if (earlier) {
        checkSameModel(settings, earlier->card.settings, named.from);
        card = earlier->card;
    }
    card.settings = settings;
    for (const std::string& domain : trainedDomains(settings)) {
        card.seen[domain] = std::max(card.seen[domain], protocolOfMethod(named.method));
    }
    parts.complete(card);
    auto network = std::make_unique<Network>(std::move(card));
    if (earlier) {
        network->restore(earlier->tensors);
    }
    return network;
}

TrainingResult keepNetwork(const Run& run, const Network& network, std::vector<std::string> warnings) {
    std::ranges::for_each(warnings, [](const std::string& warning) { spdlog::warn("{}", warning); });
    rewindRun(run, 0);
    appendEvent(run.eventsFile(), {onlyStep, 0, "No training", {}, std::move(warnings)});
    writeWeights(run, onlyStep, network);
    run.writeStatus({RunState::Finished, onlyStep, onlyStep, "", onlyStep});
    return {.run = run.name(), .steps = onlyStep, .finished = true, .trained = false};
}

} // namespace

ModelCard untrainedCard(const Workspace& workspace, const Settings& settings, const Job& job) {
    const std::shared_ptr<const ImageFeatures> features =
        imageFeatures({}, encoderOptions(settings), workspace.cacheFolder(), job);
    return {.settings = settings,
            .vocabulary = Vocabulary(),
            .shape = {Vocabulary::firstWord, static_cast<std::int64_t>(features->width()),
                      static_cast<std::int64_t>(features->gridSide())},
            .encoder = features->identity()};
}

TrainingResult makeUntrainedRun(DataSurvey& survey, const std::string& name, Settings asked,
                                const std::optional<StoredWeights>& earlier) {
    const Workspace& workspace = survey.workspace();
    std::vector<std::string> fromData;
    if (auto& limit = std::get<std::int64_t>(asked.at("decode.max_words")); limit == 0 && earlier) {
        limit = readOptions<DecodeOptions>(earlier->card.settings).maxWords;
        fromData.emplace_back("decode.max_words");
    }
    GuardedSplits guarded = guardSplits(survey, asked);
    PretrainedParts parts(workspace, asked, survey.job());
    const std::unique_ptr<Network> network = untrainedNetwork(workspace, asked, parts, earlier, survey.job());
    parts.makeStore(survey, guarded.splits);
    RunInputs inputs = currentInputs(survey, asked);
    inputs.leftOut = guarded.leftOut;
    const Run run = Run::create(workspace, name, asked, guarded.splits, {.totalSteps = onlyStep}, fromData,
                                [&](const fs::path& folder) {
                                    writeInputs(folder, inputs);
                                    parts.writeStore(folder);
                                });
    return keepNetwork(run, *network, std::move(guarded.warnings));
}

TrainingResult completeUntrainedRun(const Workspace& workspace, const Run& run,
                                    const std::optional<StoredWeights>& earlier, const Job& job) {
    const PretrainedParts parts(workspace, run.settings(), job);
    return keepNetwork(run, *untrainedNetwork(workspace, run.settings(), parts, earlier, job), {});
}

} // namespace crosscap
