#pragma once

#include "runs/events.h"
#include "runs/tensorboard.h"
#include "training/internal/pretrained_parts.h"
#include "training/run_options.h"
#include "training/training.h"

namespace crosscap {

/// What `resume` says when it refuses.
inline constexpr const char* dataHasChanged =
    "cannot go on, because its domains' images, captions or features have changed "
    "since it began. Restore them, or start a new run from this one";

/// Throws InputError if `own` settings give the captioner another shape than run `name` with `earlier` gave
/// it.
void checkSameModel(const Settings& own, const Settings& earlier, const std::string& name);

/// Takes a method's stages through their steps, and keeps the run folder in step with them.
class Trainer {
public:
    /// Does all that can fail on the user's settings or data, so that it fails before a run exists.
    /// `earlier` are weights of the run named by "from" or, if `resuming`, of this run.
    Trainer(const Settings& settings, GuardedData data, PretrainedParts& parts, const StoredWeights* earlier,
            bool resuming, const Job& job);

    std::int64_t totalSteps() const { return stageEnds_.back(); }

    /// Throws InputError if the data is no longer what `state` was trained on.
    void restore(const Run& run, const TrainerState& state);

    /// The caller holds the run's lock.
    TrainingResult train(const Run& run, const std::atomic<bool>* paused);

private:
    struct Progress {
        std::int64_t step = 0;
        double seconds = 0;
        double loss = 0;
        std::int64_t bestStep = 0;
        double bestScore = 0;
        std::int64_t validationsSinceBest = 0;
    };

    void startFrom(const StoredWeights& earlier, const std::string& run, const PretrainedParts& parts);
    void planStages();

    /// The stage of the next step. Begins each stage that starts there.
    std::size_t enterStage();
    std::int64_t firstStepOf(std::size_t stage) const { return stage == 0 ? 0 : stageEnds_[stage - 1]; }
    void takeStep(const Run& run);
    /// Whether the last step completed one of `parts` equal parts of the run.
    bool completes(std::int64_t parts) const;
    void consider(const Event& validation);
    bool finished() const;
    void save(const Run& run);
    RunStatus status(RunState state, std::string message = "") const;

    Job job_;
    RunOptions options_;
    GuardedData data_;
    std::shared_ptr<JointSpace> targetSpace_;
    std::optional<Network> network_;
    Training training_;
    std::vector<std::shared_ptr<Stage>> stages_;
    std::vector<std::int64_t> stageEnds_;
    std::optional<TensorBoardLog> tensorBoard_;
    Progress progress_;
    std::int64_t savedStep_ = 0;
    std::int64_t selectedStep_ = 0;
    double savedSeconds_ = 0;
};

} // namespace crosscap
