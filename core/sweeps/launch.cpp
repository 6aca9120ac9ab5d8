#include "sweeps/launch.h"

#include "support/error.h"
#include "support/hash.h"
#include "support/parallel.h"
#include "support/process.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "sweeps/early_stopping.h"
#include "sweeps/failures.h"
#include "sweeps/run_table.h"
#include "sweeps/slurm.h"
#include "sweeps/tuning.h"
#include "tensors/devices.h"
#include "training/run_inputs.h"
#include "training/training.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <set>
#include <thread>

namespace crosscap {
namespace {

bool isDone(DataSurvey& survey, const Sweep& sweep, const SweepRun& wanted) {
    try {
        if (!fs::exists(survey.workspace().runsFolder() / wanted.name)) {
            return false;
        }
        const Run run = Run::open(survey.workspace(), wanted.name);
        if (run.status().state != RunState::Finished) {
            return wasStoppedEarly(sweep, wanted.name) && standingOf(survey, run) != Standing::Changed;
        }
        return standingOf(survey, run) != Standing::Changed &&
               std::ranges::all_of(wanted.decoders, [&](const std::string& decoder) {
                   return findEvaluation(survey, run, sweep.requestFor(decoder)).has_value();
               });
    } catch (const InputError&) {
        // The attempt to finish it will meet the same error, and record it.
        return false;
    }
}

void finishRun(const Workspace& workspace, const Sweep& sweep, const SweepRun& wanted, const Job& job) {
    Settings settings = wanted.settings;
    std::erase_if(settings, [](const auto& entry) { return isRetired(entry.first); });
    if (const std::string from = settingText(settings.at("from"));
        !from.empty() && Run::open(workspace, from).status().state != RunState::Finished) {
        throw InputError(fmt::format("it starts from run '{}', which has not finished", from));
    }
    if (const auto launch = readOptions<LaunchOptions>(sweep.options);
        launch.launcher == Launcher::Slurm && launch.gpus > 0) {
        settings["device"] = "cuda";
    }
    const TrialWatch watch(workspace, sweep, wanted, job);
    const TrainingResult result =
        fs::exists(workspace.runsFolder() / wanted.name)
            ? resumeTraining(workspace, wanted.name, watch.job())
            : train(workspace, wanted.name, withLaterSettings(settings), watch.job());
    if (!result.finished) {
        if (wasStoppedEarly(sweep, wanted.name)) {
            return;
        }
        throw Cancelled();
    }
    DataSurvey survey(workspace, job);
    const Run run = Run::open(workspace, wanted.name);
    if (standingOf(survey, run) == Standing::Changed) {
        throw InputError("its training data has changed since it began");
    }
    for (const std::string& decoder : wanted.decoders) {
        findOrEvaluate(survey, run, sweep.requestFor(decoder));
    }
}

/// For each process that may run at a time: its share of the cores, and its GPU.
std::vector<Environment> localSlots(const Sweep& sweep, std::size_t tasks) {
    const bool onGpu = std::ranges::any_of(
        sweep.runs, [](const SweepRun& run) { return settingText(run.settings.at("device")) == "cuda"; });
    const std::size_t gpus = onGpu ? gpuCount() : 0;
    const std::size_t jobs = readOptions<LaunchOptions>(sweep.options).jobs;
    const std::size_t count = jobs > 0 ? jobs : std::max<std::size_t>(gpus, 1);
    const std::string visible = environmentVariable("CUDA_VISIBLE_DEVICES");
    const std::vector<std::string_view> names = splitAt(visible, ',');
    std::vector<Environment> slots(std::min(count, tasks));
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        // By `count`, not by what is left to do, so that a resumed run has as many threads as before.
        slots[slot]["OMP_NUM_THREADS"] = std::to_string(std::max<std::size_t>(availableThreads() / count, 1));
        if (gpus > 1) {
            slots[slot]["CUDA_VISIBLE_DEVICES"] =
                visible.empty() ? std::to_string(slot % gpus) : std::string(names.at(slot % gpus));
        }
    }
    return slots;
}

/// Reports the steps of all runs together, so that time left can be told.
void reportSteps(const Workspace& workspace, const Sweep& sweep, const Job& job) {
    constexpr std::int64_t unitsPerRun = 100;
    std::int64_t done = 0;
    for (const SweepRun& wanted : sweep.runs) {
        try {
            if (fs::exists(workspace.runsFolder() / wanted.name)) {
                const RunStatus status = Run::open(workspace, wanted.name).status();
                done += status.state == RunState::Finished || wasStoppedEarly(sweep, wanted.name)
                            ? unitsPerRun
                            : unitsPerRun * status.step / std::max<std::int64_t>(status.totalSteps, 1);
            }
        } catch (const InputError&) {
            done += unitsPerRun;
        }
    }
    job.report(fmt::format("Sweep {} ({} runs)", sweep.name, sweep.runs.size()), done,
               unitsPerRun * std::ssize(sweep.runs));
}

/// Hands out the unfinished runs, each after the one that it starts from has ended.
class RunQueue {
public:
    RunQueue(const Workspace& workspace, const Sweep& sweep, const Job& job) {
        DataSurvey survey(workspace, job);
        for (const SweepRun& run : sweep.runs) {
            if (!isDone(survey, sweep, run)) {
                waiting_.push_back(&run);
                open_.insert(run.name);
            }
        }
    }

    std::size_t left() const { return open_.size(); }
    void end(const std::string& run) { open_.erase(run); }

    /// Null if none can start now.
    const SweepRun* take() {
        const auto ready = std::ranges::find_if(waiting_, [&](const SweepRun* run) {
            return !open_.contains(settingText(run->settings.at("from")));
        });
        if (ready == waiting_.end()) {
            return nullptr;
        }
        const SweepRun* run = *ready;
        waiting_.erase(ready);
        return run;
    }

private:
    std::vector<const SweepRun*> waiting_;
    std::set<std::string> open_; ///< waiting or running
};

void launchLocally(const Workspace& workspace, const Sweep& sweep, const fs::path& program, const Job& job) {
    struct Worker {
        std::string run;
        std::optional<Process> process;
    };
    RunQueue queue(workspace, sweep, job);
    const std::vector<Environment> slots = localSlots(sweep, queue.left());
    std::vector<Worker> workers(slots.size());
    for (std::size_t tick = 0; queue.left() > 0; ++tick) {
        for (std::size_t slot = 0; slot < workers.size(); ++slot) {
            auto& [run, process] = workers[slot];
            if (process && job.stop.stop_requested()) {
                process->askToStop();
            } else if (const std::optional<int> status = process ? process->poll() : std::nullopt) {
                if (*status > 2 || (*status != 0 && !readFailure(sweep, run))) {
                    recordFailure(sweep, run,
                                  fmt::format("{} with status {}; see {}", processEnd, *status,
                                              sweep.logFile(run).string()));
                }
                spdlog::info("{}: {}", run, *status == 0 ? "done" : "failed");
                process.reset();
                queue.end(run);
            } else if (const SweepRun* next = process || job.stop.stop_requested() ? nullptr : queue.take()) {
                run = next->name;
                forgetFailure(sweep, run); // or it would explain this attempt's end too
                std::vector<std::string> command = workerCommand(workspace, sweep, program);
                command.back() += run;
                command.emplace_back("--alone");
                process.emplace(std::move(command), openLog(sweep.logFile(run)), slots[slot]);
            }
        }
        job.throwIfStopped();
        if (tick % 20 == 0) {
            reportSteps(workspace, sweep, job);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

void waitForSlurm(const Workspace& workspace, const Sweep& sweep, const Job& job) {
    // Ever less often, up to twice a minute: a cluster's controller serves many users.
    for (int ticks = 10; isQueuedOnSlurm(sweep); ticks = std::min(ticks + 2, 300)) {
        reportSteps(workspace, sweep, job);
        for (int tick = 0; tick < ticks; ++tick) {
            if (job.stop.stop_requested()) {
                cancelOnSlurm(sweep);
                throw Cancelled();
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }
}

} // namespace

SweepProgress sweepProgress(const Workspace& workspace, const Sweep& sweep, const Job& job) {
    DataSurvey survey(workspace, job);
    SweepProgress progress;
    for (const SweepRun& run : sweep.runs) {
        if (isDone(survey, sweep, run)) {
            ++progress.done;
            continue;
        }
        if (!contains(progress.unfinishedRoots, run.root)) {
            progress.unfinishedRoots.push_back(run.root);
        }
        if (const std::optional<std::string> failure = readFailure(sweep, run.name)) {
            progress.failures[run.name] = *failure;
        }
    }
    return progress;
}

std::string sweepStamp(const Workspace& workspace, const Sweep& sweep) {
    Digest stamp;
    stamp.add(sweep.folder.native());
    for (const SweepRun& run : sweep.runs) {
        stamp.add(run.name).add(readFailure(sweep, run.name).value_or(""));
        std::error_code absent;
        if (isTuning(sweep)) { // a trial may end without an evaluation
            stamp.add(fs::last_write_time(workspace.runsFolder() / run.name / "status.json", absent)
                          .time_since_epoch()
                          .count());
        }
        stamp.add(scoresStamp(workspace, run.name));
    }
    return stamp.text();
}

std::vector<std::string> workerCommand(const Workspace& workspace, const Sweep& sweep,
                                       const fs::path& program) {
    return {program, "-C", workspace.folder(), "sweep", "--name=" + sweep.name, "--only="};
}

bool workOnSweep(const Workspace& workspace, const Sweep& sweep, const std::string& name, WorkScope scope,
                 const Job& job) {
    const auto chosenBy = scope == WorkScope::Run ? &SweepRun::name : &SweepRun::root;
    if (!contains(sweep.runs, name, chosenBy)) {
        throw InputError(sweep.folder, fmt::format("plans no run '{}'{}", name,
                                                   scope == WorkScope::Run ? "" : " that starts on its own"));
    }
    bool succeeded = true;
    for (const SweepRun& run : sweep.runs) {
        if (run.*chosenBy != name) {
            continue;
        }
        try {
            forgetFailure(sweep, run.name);
            finishRun(workspace, sweep, run, job);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            spdlog::error("{}: {}", run.name, failureText(error));
            recordFailure(sweep, run.name, failureText(error));
            succeeded = false;
        }
    }
    return succeeded;
}

SweepProgress launchSweep(const Workspace& workspace, const Sweep& sweep, const fs::path& program,
                          const Job& job) {
    if (readOptions<LaunchOptions>(sweep.options).launcher == Launcher::Slurm) {
        submitToSlurm(workspace, sweep, program, job);
        waitForSlurm(workspace, sweep, job);
    } else if (const auto lock = FileLock::tryAcquire(sweep.folder / "lock")) {
        launchLocally(workspace, sweep, program, job);
    } else {
        throw InputError(sweep.folder, "is being run by another process");
    }
    return sweepProgress(workspace, sweep, job);
}

} // namespace crosscap
