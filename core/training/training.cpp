#include "training/training.h"

#include "support/parallel.h"
#include "training/experiment.h"
#include "training/guarded_splits.h"
#include "training/internal/retrieval_run.h"
#include "training/internal/trainer.h"
#include "training/internal/untrained_run.h"
#include "training/word_limits.h"

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

FileLock lockRun(const Run& run) {
    std::optional<FileLock> lock = FileLock::tryAcquire(run.lockFile());
    if (!lock) {
        throw InputError(run.folder(), "is being trained by another process");
    }
    return std::move(*lock);
}

std::optional<StoredWeights> startingWeights(const Workspace& workspace, const Settings& settings) {
    const std::string from = readOptions<ExperimentOptions>(settings).from;
    if (from.empty()) {
        return std::nullopt;
    }
    const Run earlier = Run::open(workspace, from);
    if (earlier.status().state != RunState::Finished) {
        spdlog::warn("run '{}' has not finished; this one starts from it as it stands", from);
    }
    return readSelectedWeights(earlier);
}

/// Nothing if the run has more to do, or has lost the weights that stand for it.
std::optional<TrainingResult> finishedResult(const Run& run) {
    const RunStatus status = run.status();
    if (status.state != RunState::Finished) {
        return std::nullopt;
    }
    try {
        readWeights(run, status.selectedStep);
    } catch (const DamagedCheckpoint& error) {
        spdlog::warn("{}", error.what());
        return std::nullopt;
    }
    TrainingResult result{.run = run.name(),
                          .steps = status.step,
                          .resumedFrom = status.step,
                          .finished = true,
                          .trained = trainsCaptioner(run.settings())};
    if (auto events = EventReader(run.eventsFile()).readNew().events; !events.empty()) {
        result.loss = events.back().values["loss/total"];
        result.seconds = events.back().seconds;
    }
    return result;
}

std::vector<std::string> differingKeys(const Settings& first, const Settings& second) {
    std::vector<std::string> keys;
    for (const auto& [key, value] : first) {
        if (second.at(key) != value) {
            keys.push_back(key);
        }
    }
    return keys;
}

/// What an earlier run trained on would flatter the curves, and sway the choice of checkpoint.
void leaveOutOfValidation(RunSplits& splits, const ImageIds& trainedBefore) {
    for (const auto& [domain, trained] : trainedBefore) {
        if (splits.contains(domain)) {
            std::erase_if(splits.at(domain).val, [&ids = trained](const std::string& id) {
                return std::ranges::binary_search(ids, id);
            });
        }
    }
}

TrainingResult withLeftOut(TrainingResult result, const Run& run) {
    result.leftOut = readInputs(run).value_or(RunInputs()).leftOut;
    return result;
}

} // namespace

TrainingResult train(const Workspace& workspace, const std::string& name, const Settings& chosen,
                     const Job& job, const std::atomic<bool>* paused) {
    const Settings asked = resolveExperiment(workspace, chosen);
    checkRunNameIsFree(workspace, name);
    resolveCompute(readOptions<ComputeOptions>(asked));
    DataSurvey survey(workspace, job);
    if (retrieves(asked)) {
        const TrainingResult result = makeRetrievalRun(survey, name, asked);
        return withLeftOut(result, Run::open(workspace, name));
    }
    std::optional<StoredWeights> earlier = startingWeights(workspace, asked);
    if (earlier) {
        checkNoLeakFrom(survey, asked, Run::open(workspace, settingText(asked.at("from"))),
                        earlier->card.seen);
    }
    if (!trainsCaptioner(asked)) {
        const TrainingResult result = makeUntrainedRun(survey, name, asked, earlier);
        return withLeftOut(result, Run::open(workspace, name));
    }
    GuardedSplits guarded = guardSplits(survey, asked);
    const Settings settings = withWordLimits(survey, asked);
    RunInputs inputs = currentInputs(survey, settings);
    inputs.leftOut = guarded.leftOut;
    leaveOutOfValidation(guarded.splits, inputs.inherited);
    PretrainedParts parts(workspace, settings, job);
    parts.makeStore(survey, guarded.splits);
    GuardedData data = guardData(survey, settings, guarded.splits, parts.featureSource(job),
                                 earlier ? earlier->card.vocabulary : Vocabulary());
    data.warnings.insert(data.warnings.begin(), guarded.warnings.begin(), guarded.warnings.end());
    Trainer trainer(settings, std::move(data), parts, earlier ? &*earlier : nullptr, false, job);
    earlier.reset();
    job.throwIfStopped();
    const Run run =
        Run::create(workspace, name, settings, guarded.splits, {.totalSteps = trainer.totalSteps()},
                    differingKeys(asked, settings), [&](const fs::path& folder) {
                        writeInputs(folder, inputs);
                        parts.writeStore(folder);
                    });
    const FileLock lock = lockRun(run);
    return withLeftOut(trainer.train(run, paused), run);
}

TrainingResult resumeTraining(const Workspace& workspace, const std::string& name, const Job& job,
                              const std::atomic<bool>* paused) {
    const Run run = Run::open(workspace, name);
    if (run.status().state == RunState::Imported) {
        throw InputError(run.folder(), "holds imported captions, so there is nothing to train");
    }
    if (run.status().state == RunState::Server) {
        throw InputError(run.folder(), "stands for a server, so there is nothing to train");
    }
    const FileLock lock = lockRun(run);
    DataSurvey survey(workspace, job);
    if (retrieves(run.settings())) {
        return withLeftOut(completeRetrievalRun(survey, run), run);
    }
    if (const auto result = finishedResult(run)) {
        return withLeftOut(*result, run);
    }
    resolveCompute(readOptions<ComputeOptions>(run.settings()));
    if (dataStanding(survey, run) == Standing::Changed) {
        throw InputError(run.folder(), dataHasChanged);
    }
    if (run.threads() != availableThreads()) {
        spdlog::warn(
            "run '{}' began on {} threads and goes on with {}, so its weights will differ slightly from "
            "those of an unbroken run",
            name, run.threads(), availableThreads());
    }
    std::optional<StoredWeights> weights;
    std::optional<TrainerState> state;
    for (auto steps = run.checkpointSteps(); !state && !steps.empty(); steps.pop_back()) {
        try {
            weights = readWeights(run, steps.back());
            state = readTrainerState(run, steps.back());
        } catch (const DamagedCheckpoint& error) {
            spdlog::warn("step {} cannot be resumed: {}", steps.back(), error.what());
        }
    }
    if (const std::string precision = precisionOf(run.settings());
        state && !weights->precision.empty() && weights->precision != precision) {
        spdlog::warn(
            "run '{}' began in {} and goes on in {}, so its weights will differ slightly from those of "
            "an unbroken run",
            name, weights->precision, precision);
    }
    if (!state) {
        weights = startingWeights(workspace, run.settings());
        if (standingOf(survey, run) == Standing::Changed) {
            throw InputError(run.folder(),
                             "cannot go on, because the run that it starts from now has other weights");
        }
    }
    if (!trainsCaptioner(run.settings())) {
        return withLeftOut(completeUntrainedRun(workspace, run, weights, job), run);
    }
    PretrainedParts parts(workspace, run.settings(), job);
    parts.reopenStores(survey, run);
    Trainer trainer(run.settings(),
                    guardData(survey, run.settings(), run.splits(), parts.featureSource(job),
                              weights ? weights->card.vocabulary : Vocabulary(), run.segmenting()),
                    parts, weights ? &*weights : nullptr, state.has_value(), job);
    if (state) {
        trainer.restore(run, *state);
    }
    weights.reset();
    state.reset();
    return withLeftOut(trainer.train(run, paused), run);
}

} // namespace crosscap
