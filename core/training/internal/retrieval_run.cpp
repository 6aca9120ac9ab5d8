#include "training/internal/retrieval_run.h"

#include "runs/events.h"
#include "training/guarded_splits.h"
#include "training/internal/checkpoint.h"
#include "training/internal/store_guard.h"
#include "training/internal/trainer.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <chrono>

namespace crosscap {
namespace {

using StoreClock = std::chrono::steady_clock;

TrainingResult keepStore(const Run& run, const SentenceStore& store, std::vector<std::string> warnings,
                         StoreClock::time_point start) {
    constexpr std::int64_t step = StoreGuard::step;
    const double seconds = std::chrono::duration<double>(StoreClock::now() - start).count();
    std::ranges::for_each(warnings, [](const std::string& warning) { spdlog::warn("{}", warning); });
    rewindRun(run, 0);
    appendEvent(run.eventsFile(), {step,
                                   seconds,
                                   "Storing sentences",
                                   {{"store/sentences", store.sentences().size()}},
                                   std::move(warnings)});
    StoreGuard::write(run.weightsFile(step), store);
    run.writeStatus({RunState::Finished, step, step, "", step});
    return {.run = run.name(),
            .steps = step,
            .seconds = seconds,
            .finished = true,
            .storedSentences = store.sentences().size()};
}

} // namespace

TrainingResult makeRetrievalRun(DataSurvey& survey, const std::string& name, const Settings& asked) {
    const auto start = StoreClock::now();
    GuardedSplits guarded = guardSplits(survey, asked);
    JointSpace space(encoderOptions(asked), survey.workspace().cacheFolder(), survey.job());
    if (const std::string named = encoderOptions(asked).image; named != space.encoder()) {
        guarded.warnings.push_back(
            fmt::format("{} knows no text, so this run retrieves with {}", named, space.encoder()));
    }
    RunInputs inputs = currentInputs(survey, asked);
    inputs.leftOut = guarded.leftOut;
    const SentenceStore store =
        StoreGuard::make(survey, asked, guarded.splits, space, readOptions<RetrievalOptions>(asked));
    const Run run =
        Run::create(survey.workspace(), name, asked, guarded.splits, {.totalSteps = StoreGuard::step}, {},
                    [&](const fs::path& folder) { writeInputs(folder, inputs); });
    return keepStore(run, store, std::move(guarded.warnings), start);
}

TrainingResult completeRetrievalRun(DataSurvey& survey, const Run& run) {
    const auto start = StoreClock::now();
    try {
        if (run.status().state == RunState::Finished) {
            return {.run = run.name(),
                    .steps = StoreGuard::step,
                    .resumedFrom = StoreGuard::step,
                    .finished = true,
                    .storedSentences =
                        StoreGuard::read(run.weightsFile(StoreGuard::step)).sentences().size()};
        }
    } catch (const DamagedCheckpoint& error) {
        spdlog::warn("{}", error.what());
    }
    if (dataStanding(survey, run) == Standing::Changed) {
        throw InputError(run.folder(), dataHasChanged);
    }
    JointSpace space(encoderOptions(run.settings()), survey.workspace().cacheFolder(), survey.job());
    return keepStore(run,
                     StoreGuard::make(survey, run.settings(), run.splits(), space,
                                      readOptions<RetrievalOptions>(run.settings())),
                     {}, start);
}

} // namespace crosscap
