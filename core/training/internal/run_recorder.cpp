#include "training/internal/run_recorder.h"

#include "runs/step_log.h"

#include <spdlog/spdlog.h>

namespace crosscap {

RunRecorder::RunRecorder(Run run, std::int64_t totalSteps, std::int64_t step, std::int64_t bestStep)
    : run_(std::move(run)), options_(readOptions<RunOptions>(run_.settings())), totalSteps_(totalSteps),
      savedStep_(step), selectedStep_(bestStep > 0 ? bestStep : step) {
    rewindRun(run_, step);
    if (options_.tensorBoard) {
        tensorBoard_.emplace(run_);
    }
    showRunning(step);
}

void RunRecorder::showRunning(std::int64_t step) {
    run_.writeStatus({RunState::Running, step, totalSteps_, "", selectedStep_});
    shown_ = std::chrono::steady_clock::now();
}

void RunRecorder::leave(RunState state, std::string message) const {
    run_.writeStatus({state, savedStep_, totalSteps_, std::move(message), selectedStep_});
}

void RunRecorder::add(const Event& event, std::map<std::string, Json> records) {
    std::ranges::for_each(event.warnings, [](const std::string& warning) { spdlog::warn("{}", warning); });
    for (auto& [name, record] : records) {
        appendToStepLog(run_.folder() / (name + ".jsonl"), event.step, std::move(record));
    }
    appendEvent(run_.eventsFile(), event);
    if (tensorBoard_) {
        tensorBoard_->add(event);
    }
    if (std::chrono::steady_clock::now() - shown_ > std::chrono::seconds(1)) {
        showRunning(event.step);
    }
}

void RunRecorder::save(const SentenceStore& store) {
    StoreGuard::write(run_.weightsFile(onlyStep), store);
    savedStep_ = selectedStep_ = onlyStep;
    leave(RunState::Finished);
}

void RunRecorder::save(std::int64_t step, std::int64_t bestStep, const Network& network,
                       const std::optional<TrainerState>& state) {
    if (state) {
        writeTrainerState(run_, step, *state);
    }
    // Last, because the weights file is what makes a checkpoint exist.
    writeWeights(run_, step, network);
    savedStep_ = step;
    const std::int64_t selectedBefore = std::exchange(selectedStep_, bestStep > 0 ? bestStep : step);
    if (state) {
        showRunning(step);
        // Two can be resumed, in case the newest is damaged; the older of them names the earlier selection.
        pruneCheckpoints(run_, 2, {selectedStep_, selectedBefore}, options_.keep);
    } else {
        leave(RunState::Finished, step < totalSteps_ ? "stopped early on validation" : "");
        pruneCheckpoints(run_, 0, {selectedStep_}, options_.keep);
    }
}

} // namespace crosscap
