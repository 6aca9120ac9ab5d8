#include "training/time_estimate.h"

#include "methods/planning.h"
#include "methods/train_options.h"
#include "runs/events.h"
#include "support/parallel.h"
#include "training/experiment.h"

#include <cmath>

namespace crosscap {
namespace {

double captionsInStep(const Settings& settings) {
    const auto options = readOptions<TrainOptions>(settings);
    return static_cast<double>(options.images * options.captionsPerImage * options.accumulation);
}

/// In captions of a batch that has three of each picture. Most of the work of a `vlm` is on the picture.
double workInStep(const Settings& settings) {
    const auto each = static_cast<double>(readOptions<TrainOptions>(settings).captionsPerImage);
    return captionsInStep(settings) *
           (readOptions<ExperimentOptions>(settings).model == "vlm" ? (9 + each) / (4 * each) : 1);
}

/// Seconds for a caption on two cores, from docs/performance.md. The other small models are taken for the
/// Transformer.
std::optional<double> benchmarkPace(const Settings& settings) {
    const auto named = readOptions<ExperimentOptions>(settings);
    if (settingText(settings.at("device")) != "cpu") {
        return std::nullopt;
    }
    const double onTwoCores = named.model == "vlm"      ? 0.026
                              : named.model == "prefix" ? 0.006
                              : named.preset == "paper" ? 0.0034
                                                        : 0.0005;
    constexpr int mostUsefulThreads = 8;
    return onTwoCores * 2 / std::min(availableThreads(), mostUsefulThreads);
}

/// Nothing if its pace says nothing about `settings`.
std::optional<std::ptrdiff_t> likeness(const Run& run, const Settings& settings) {
    const auto shares = [&](const auto& entry) {
        return run.settings().contains(entry.first) && run.settings().at(entry.first) == entry.second;
    };
    const auto sharesKey = [&](const char* key) { return shares(*settings.find(key)); };
    constexpr std::int64_t fewestSteps = 10;
    if (!run.plan().trains() || !sharesKey("model") || !sharesKey("device") || !sharesKey("preset") ||
        run.status().step < fewestSteps) {
        return std::nullopt;
    }
    return std::ranges::count_if(settings, shares) + (sharesKey("method") ? std::ssize(settings) : 0);
}

} // namespace

TimeEstimate estimateTraining(const Workspace& workspace, const Settings& settings, std::size_t captions) {
    if (!planRun(settings).trains()) {
        return {};
    }
    const auto options = readOptions<TrainOptions>(settings);
    TimeEstimate estimate{
        options.steps > 0 ? options.steps
                          : static_cast<std::int64_t>(std::ceil(
                                options.epochs * static_cast<double>(captions) / captionsInStep(settings)))};
    std::optional<Run> likest;
    std::optional<std::ptrdiff_t> most;
    for (const std::string& name : runNames(workspace)) {
        ignoreInputError([&] {
            const Run run = Run::open(workspace, name);
            if (const std::optional<std::ptrdiff_t> alike = likeness(run, settings); alike > most) {
                most = alike;
                likest = run;
            }
        });
    }
    std::optional<double> pace = benchmarkPace(settings);
    if (likest) {
        EventReader(likest->eventsFile())
            .follow([] {},
                    [&](const Event& event) {
                        pace =
                            event.seconds / static_cast<double>(event.step) / workInStep(likest->settings());
                        estimate.basis = likest->name();
                    });
    }
    if (pace) {
        estimate.seconds = *pace * workInStep(settings) * static_cast<double>(estimate.steps);
    }
    return estimate;
}

} // namespace crosscap
