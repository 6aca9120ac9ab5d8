#include "sweeps/early_stopping.h"

#include "runs/events.h"
#include "support/json.h"
#include "sweeps/tuning.h"
#include "training/experiment.h"
#include "training/run_options.h"

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

constexpr int verdictVersion = 1;

fs::path verdictFile(const Sweep& sweep, const std::string& run) {
    return sweep.folder / "stopped" / (run + ".json");
}

/// Trials that learn from the target have no validation that speaks for it.
bool stopsEarly(const Sweep& sweep) {
    return isTuning(sweep) && readOptions<TuningOptions>(sweep.options).stopsEarly &&
           protocolOfMethod(sweep.rows.front().method) != Protocol::Adaptation;
}

} // namespace

ValidationCurve validationCurveOf(const Run& run) {
    const Selection selection = readOptions<RunOptions>(run.settings()).selection;
    const bool byLoss = selection == Selection::Loss;
    ValidationCurve curve;
    std::string stage;
    EventReader(run.eventsFile())
        .follow([&] { curve.clear(); },
                [&](const Event& event) {
                    const auto found = event.values.find(byLoss ? "val/loss" : "score/val_CIDEr");
                    if (found == event.values.end()) {
                        return;
                    }
                    const double score = byLoss ? -found->second : found->second;
                    // A checkpoint of an earlier stage cannot stand for the run.
                    const bool standsAlone =
                        curve.empty() || stage != event.stage || selection == Selection::Last;
                    curve[event.step] = standsAlone ? score : std::max(score, curve.rbegin()->second);
                    stage = event.stage;
                });
    return curve;
}

bool isBehind(const ValidationCurve& own, const std::vector<ValidationCurve>& others,
              std::int64_t totalSteps) {
    constexpr std::size_t fewestOthers = 3;
    if (own.empty()) {
        return false;
    }
    const auto [step, score] = *own.rbegin();
    std::vector<double> scores;
    for (const ValidationCurve& other : others) {
        if (other.contains(step)) {
            scores.push_back(other.at(step));
        }
    }
    if (3 * step < totalSteps || step == totalSteps || scores.size() < fewestOthers) {
        return false;
    }
    std::ranges::sort(scores);
    return score < (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
}

bool wasStoppedEarly(const Sweep& sweep, const std::string& run) {
    return stopsEarly(sweep) && fs::exists(verdictFile(sweep, run));
}

TrialWatch::TrialWatch(const Workspace& workspace, const Sweep& sweep, const SweepRun& run, const Job& job)
    : workspace_(workspace), sweep_(sweep), run_(run.name),
      passOnStop_(job.stop, [this] { stop_.request_stop(); }), watched_(job) {
    if (!stopsEarly(sweep)) {
        return;
    }
    fs::remove(verdictFile(sweep, run_)); // of a run of this name that has been deleted
    watched_.stop = stop_.get_token();
    watched_.sink = [this, job, task = trainingTask(run_),
                     validations =
                         readOptions<RunOptions>(run.settings).validations](const Progress& progress) {
        job.report(progress.task, progress.done, progress.total);
        if (progress.task == task && completesPart(progress.done, progress.total, validations)) {
            judge(progress.done, progress.total);
        }
    };
}

void TrialWatch::judge(std::int64_t step, std::int64_t totalSteps) {
    std::vector<ValidationCurve> others;
    for (const SweepRun& other : sweep_.runs) {
        // another's damage must not end this trial
        warnOfInputError([&] {
            if (other.name != run_ && fs::exists(workspace_.runsFolder() / other.name)) {
                others.push_back(validationCurveOf(Run::open(workspace_, other.name)));
            }
        });
    }
    if (isBehind(validationCurveOf(Run::open(workspace_, run_)), others, totalSteps)) {
        spdlog::info("{} is behind most trials at step {}, and stops", run_, step);
        writeVersionedJson(verdictFile(sweep_, run_), verdictVersion, {{"step", step}});
        stop_.request_stop();
    }
}

} // namespace crosscap
