#pragma once

#include "runs/events.h"
#include "runs/tensorboard.h"
#include "training/internal/checkpoint.h"
#include "training/run_options.h"

namespace crosscap {

/// Keeps a run's folder in step with its training. The caller holds the run's lock.
class RunRecorder {
public:
    /// Takes the folder back to `step`, where `bestStep` was the best on validation, or 0.
    RunRecorder(Run run, std::int64_t totalSteps, std::int64_t step = 0, std::int64_t bestStep = 0);

    const Run& run() const { return run_; }
    std::int64_t savedStep() const { return savedStep_; }

    /// `records` are as Step::records.
    void add(const Event& event, std::map<std::string, Json> records = {});
    /// That of a run that retrieves, with which it has finished.
    void save(const SentenceStore& store);
    /// A checkpoint. Without a `state` to go on from, the run has finished.
    void save(std::int64_t step, std::int64_t bestStep, const Network& network,
              const std::optional<TrainerState>& state);
    /// The state in which it is left, at its last checkpoint.
    void leave(RunState state, std::string message = "") const;

private:
    void showRunning(std::int64_t step);

    Run run_;
    RunOptions options_;
    std::int64_t totalSteps_;
    std::int64_t savedStep_;
    std::int64_t selectedStep_;
    std::optional<TensorBoardLog> tensorBoard_;
    std::chrono::steady_clock::time_point shown_;
};

} // namespace crosscap
