#include "training/internal/trainer.h"

#include "methods/adaptation/options.h"
#include "methods/registry.h"
#include "runs/step_log.h"
#include "support/failure_text.h"
#include "support/hash.h"
#include "support/system.h"
#include "training/experiment.h"
#include "training/internal/validation.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <cmath>
#include <thread>

namespace crosscap {
namespace {

using Clock = std::chrono::steady_clock;

/// Batches differ in size, so freed blocks are left scattered over a heap that would else only grow.
constexpr std::int64_t stepsBetweenTrims = 50;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The sources or, for a run without any, the target's pairs if it has those.
std::span<const PairedSet> firstPairs(const TrainingData& data) {
    return data.sources.empty() && data.pairedTarget ? std::span(&*data.pairedTarget, 1)
                                                     : std::span(data.sources);
}

/// Lets a new captioner adapt to the features of images that are spread evenly over the first that it sees.
void calibrate(Captioner& model, const TrainingData& data) {
    constexpr std::size_t mostOfEach = 2000;
    std::vector<float> values;
    const auto add = [&](const ImageSet& images) {
        for (const std::size_t image : spreadIndices(images.size(), mostOfEach)) {
            std::ranges::copy(images.pooled(image), std::back_inserter(values));
        }
    };
    std::ranges::for_each(firstPairs(data), add, &PairedSet::images);
    if (values.empty()) {
        add(data.unpairedTarget.value().images);
    }
    if (!values.empty()) {
        model.calibrate(at::tensor(values).view({-1, model.shape().featureWidth}));
    }
}

/// Turns train.epochs and train.warmup_steps into steps and a share.
TrainOptions scaledOptions(const Settings& settings, const TrainingData& data) {
    auto options = readOptions<TrainOptions>(settings);
    double captions =
        firstPairs(data).empty() ? static_cast<double>(data.unpairedTarget.value().sentences.size()) : 0;
    for (const PairedSet& set : firstPairs(data)) {
        for (const std::vector<Caption>& ofImage : set.captions) {
            captions += static_cast<double>(ofImage.size());
        }
    }
    const double steps =
        std::ceil(options.epochs * captions /
                  static_cast<double>(options.images * options.captionsPerImage * options.accumulation));
    if (options.warmupSteps > 0) {
        options.warmup = std::min(static_cast<double>(options.warmupSteps) / steps, 1.0);
    }
    if (options.steps == 0) {
        options.steps = static_cast<std::int64_t>(steps);
    }
    return options;
}

std::string stagePrefix(std::size_t stage) {
    return fmt::format("stage{}.", stage);
}

} // namespace

void checkSameModel(const Settings& own, const Settings& earlier, const std::string& name) {
    const std::string model = settingText(earlier.at("model"));
    for (const auto& [key, value] : earlier) {
        // A backbone may have moved; its identity is checked apart.
        const bool isFree = key.ends_with("dropout") || key == "vlm.prompt" || key == "prefix.sentences" ||
                            key == findModel(model).backboneSetting;
        const bool shapesModel = key == "model" || (key.starts_with(model + '.') && !isFree);
        if (shapesModel && own.contains(key) && own.at(key) != value) {
            throw InputError(fmt::format("run '{}' has {} = {}, so a run that starts from it cannot have {}",
                                         name, key, settingText(value), settingText(own.at(key))));
        }
    }
}

Trainer::Trainer(const Settings& settings, GuardedData data, PretrainedParts& parts,
                 const StoredWeights* earlier, bool resuming, const Job& job)
    : job_(job), options_(readOptions<RunOptions>(settings)), data_(std::move(data)) {
    const auto named = readOptions<ExperimentOptions>(settings);
    SeenDomains seen = earlier != nullptr ? earlier->card.seen : SeenDomains();
    for (const auto& [domain, given] : data_.seen) {
        seen[domain] = std::max(seen[domain], given);
    }
    if (earlier != nullptr && !resuming) {
        checkSameModel(settings, earlier->card.settings, named.from);
    }
    parts.addJointSpace(data_, job);
    targetSpace_ = parts.targetSpace();
    ModelCard card{settings,
                   data_.vocabulary,
                   {data_.vocabulary.size(), static_cast<std::int64_t>(data_.features->width()),
                    static_cast<std::int64_t>(data_.features->gridSide())},
                   data_.features->identity(),
                   std::move(seen),
                   earlier != nullptr ? earlier->card.backbone : "",
                   earlier != nullptr ? earlier->card.jointEncoder : ""};
    if (usesJointCritic(settings)) {
        card.shape.jointWidth = static_cast<std::int64_t>(targetSpace_->width());
    }
    parts.complete(card);
    network_.emplace(std::move(card));
    parts.prepare(data_, *network_, job);
    if (earlier == nullptr) {
        calibrate(network_->captioner(), data_.training);
    } else if (!resuming) {
        startFrom(*earlier, named.from, parts);
    }
    if (findMethod(named.method).protocol == Protocol::Adaptation || data_.validation.empty()) {
        options_.selection = Selection::Last;
    }
    training_ = {.options = scaledOptions(settings, data_.training),
                 .seed = static_cast<std::uint64_t>(named.seed),
                 .pretrained = !named.from.empty(),
                 .job = job};
    training_.data = std::move(data_.training);
    planStages();
}

void Trainer::startFrom(const StoredWeights& earlier, const std::string& run, const PretrainedParts& parts) {
    ModelCard card = earlier.card;
    parts.complete(card);
    card.settings["device"] = network_->card().settings.at("device");
    card.settings["precision"] = network_->card().settings.at("precision");
    const Network trained(std::move(card));
    trained.checkFeatures(*data_.features, run);
    trained.restore(earlier.tensors);
    if (const Captioner &theirs = trained.captioner(), &own = network_->captioner();
        typeid(theirs) != typeid(own)) {
        throw InputError(fmt::format(
            "run '{}' has a network that only its method {} can train, so no run can start from it", run,
            settingText(trained.card().settings.at("method"))));
    }
    network_->captioner().inherit(trained.captioner());
}

void Trainer::planStages() {
    stages_ = network_->method().stages(network_->context(), training_);
    double shares = 0;
    for (const auto& stage : stages_) {
        shares += stage->share();
    }
    const std::int64_t steps = training_.options.steps;
    double reached = 0;
    for (const auto& stage : stages_) {
        reached += stage->share();
        // The last stage is the method proper, so even the shortest run gets to it.
        stageEnds_.push_back(
            std::min<std::int64_t>(std::llround(static_cast<double>(steps) * reached / shares), steps - 1));
    }
    stageEnds_.back() = steps;
}

void Trainer::restore(const Run& run, const TrainerState& state) {
    const Json& stored = state.progress;
    if (stored.at("data") != data_.digest) {
        throw InputError(run.folder(), dataHasChanged);
    }
    progress_ = {stored.at("step"),      stored.at("seconds"),    stored.at("loss"),
                 stored.at("best_step"), stored.at("best_score"), stored.at("validations_since_best")};
    savedStep_ = progress_.step;
    selectedStep_ = progress_.bestStep > 0 ? progress_.bestStep : savedStep_;
    savedSeconds_ = progress_.seconds;
    network_->restore(readWeights(run, savedStep_).tensors);
    for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
        stages_[stage]->restore(state.tensors, stagePrefix(stage));
        stages_[stage]->restored();
    }
}

bool Trainer::completes(std::int64_t parts) const {
    return completesPart(progress_.step, totalSteps(), parts);
}

bool Trainer::finished() const {
    return progress_.step == totalSteps() ||
           (options_.patience > 0 && progress_.validationsSinceBest >= options_.patience);
}

RunStatus Trainer::status(RunState state, std::string message) const {
    return {state, state == RunState::Running ? progress_.step : savedStep_, totalSteps(), std::move(message),
            selectedStep_};
}

void Trainer::consider(const Event& validation) {
    const double score = options_.selection == Selection::Loss ? -validation.values.at("val/loss")
                                                               : validation.values.at("score/val_CIDEr");
    if (progress_.bestStep == 0 || score >= progress_.bestScore) {
        progress_.bestStep = progress_.step;
        progress_.bestScore = score;
        progress_.validationsSinceBest = 0;
    } else {
        ++progress_.validationsSinceBest;
    }
}

std::size_t Trainer::enterStage() {
    for (std::size_t stage = 0;; ++stage) {
        // A stage with no steps of its own still begins, since a later one may build on that.
        if (progress_.step == firstStepOf(stage)) {
            stages_[stage]->begin();
        }
        if (progress_.step < stageEnds_[stage]) {
            return stage;
        }
    }
}

void Trainer::takeStep(const Run& run) {
    const auto start = Clock::now();
    const std::int64_t done = progress_.step;
    const std::size_t current = enterStage();
    const std::int64_t firstStep = firstStepOf(current);
    Step step{.index = done - firstStep,
              .count = stageEnds_[current] - firstStep,
              .random = Random(hash64("steps", training_.seed), done)};
    if (done == 0) {
        step.warnings = data_.warnings;
        if (data_.droppedSentences) {
            step.values[droppedSentences] = *data_.droppedSentences;
        }
    }
    stages_[current]->step(step);
    for (const auto& [name, value] : step.values) {
        if (!std::isfinite(value) && (name.starts_with("loss/") || name.starts_with("gradient/"))) {
            throw std::runtime_error(fmt::format(
                "{} is {} at step {}. A lower learning rate or loss weight may help", name, value, done + 1));
        }
    }
    progress_.loss = step.values.at("loss/total");
    ++progress_.step;

    Event event{progress_.step, 0, stages_[current]->title(), std::move(step.values),
                std::move(step.warnings)};
    if (completes(options_.validations)) {
        if (const std::optional<UnpairedSet>& target = training_.data.unpairedTarget) {
            watchTarget(*network_, target->images, targetSpace_.get(), event);
        }
        validate(*network_, data_.validation, event);
        if (options_.selection != Selection::Last && current + 1 == stages_.size()) {
            consider(event);
        }
        if (const auto onTarget = event.values.find(targetImageText); onTarget != event.values.end()) {
            spdlog::info("step {} of {}: loss {:.3f}; target ImageText x100 {:.1f}", progress_.step,
                         totalSteps(), progress_.loss, 100 * onTarget->second);
        } else if (!data_.validation.empty()) {
            spdlog::info("step {} of {}: loss {:.3f}; validation loss {:.3f}, CIDEr-D x100 {:.1f}",
                         progress_.step, totalSteps(), progress_.loss, event.values.at("val/loss"),
                         100 * event.values.at("score/val_CIDEr"));
        }
    }
    for (const std::string& warning : event.warnings) {
        spdlog::warn("{}", warning);
    }
    for (auto& [name, record] : step.records) {
        appendToStepLog(run.folder() / (name + ".jsonl"), progress_.step, std::move(record));
    }
    progress_.seconds += secondsSince(start);
    event.seconds = progress_.seconds;
    appendEvent(run.eventsFile(), event);
    if (tensorBoard_) {
        tensorBoard_->add(event);
    }
}

void Trainer::save(const Run& run) {
    for (const auto& [name, tensor] : network_->weights()) {
        if (tensor.is_floating_point() && !std::isfinite(tensor.detach().sum().item<double>())) {
            throw std::runtime_error(fmt::format(
                "{} is not finite after step {}. A lower learning rate may help", name, progress_.step));
        }
    }
    if (!finished()) {
        TrainerState state{{{"step", progress_.step},
                            {"seconds", progress_.seconds},
                            {"loss", progress_.loss},
                            {"best_step", progress_.bestStep},
                            {"best_score", progress_.bestScore},
                            {"validations_since_best", progress_.validationsSinceBest},
                            {"data", data_.digest}}};
        for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
            state.tensors.merge(stages_[stage]->state(stagePrefix(stage)));
        }
        writeTrainerState(run, progress_.step, state);
    }
    // Last, because the weights file is what makes a checkpoint exist.
    writeWeights(run, progress_.step, *network_);
    savedStep_ = progress_.step;
    savedSeconds_ = progress_.seconds;
    const std::int64_t selectedBefore = selectedStep_;
    selectedStep_ = progress_.bestStep > 0 ? progress_.bestStep : savedStep_;
    if (finished()) {
        run.writeStatus(
            status(RunState::Finished, savedStep_ < totalSteps() ? "stopped early on validation" : ""));
        pruneCheckpoints(run, 0, {selectedStep_}, options_.keep);
    } else {
        run.writeStatus(status(RunState::Running));
        // Two can be resumed, in case the newest is damaged; the older of them names the earlier selection.
        pruneCheckpoints(run, 2, {selectedStep_, selectedBefore}, options_.keep);
    }
}

TrainingResult Trainer::train(const Run& run, const std::atomic<bool>* paused) {
    const std::int64_t resumedFrom = progress_.step;
    try {
        rewindRun(run, progress_.step);
        if (options_.tensorBoard) {
            tensorBoard_.emplace(run);
        }
        run.writeStatus(status(RunState::Running));
        for (auto reported = Clock::now(); !finished() && !job_.stop.stop_requested();) {
            if (paused != nullptr && *paused) {
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
                continue;
            }
            takeStep(run);
            if (progress_.step % stepsBetweenTrims == 0) {
                releaseFreedMemory();
            }
            job_.report(trainingTask(run.name()), progress_.step, totalSteps());
            if (finished() || progress_.bestStep == progress_.step || completes(10) ||
                progress_.seconds - savedSeconds_ >= 60 * options_.minutes) {
                save(run);
            } else if (secondsSince(reported) > 1) {
                run.writeStatus(status(RunState::Running));
                reported = Clock::now();
            }
        }
        if (!finished()) {
            if (progress_.step > savedStep_) {
                save(run);
            }
            run.writeStatus(status(RunState::Stopped));
        }
    } catch (const Cancelled&) {
        // Inside a stage's preparation, so the last checkpoint stands.
        run.writeStatus(status(RunState::Stopped));
        return {run.name(), savedStep_, progress_.loss, progress_.seconds, resumedFrom, false};
    } catch (const std::exception& error) {
        try {
            run.writeStatus(status(RunState::Failed, failureText(error)));
        } catch (const std::exception& second) {
            spdlog::warn("{}", second.what());
        }
        throw;
    }
    return {run.name(), progress_.step, progress_.loss, progress_.seconds, resumedFrom, finished()};
}

} // namespace crosscap
