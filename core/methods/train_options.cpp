#include "methods/train_options.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace crosscap {

void TrainOptions::declare(SettingsBinder& settings) {
    settings.integer("train.steps", steps, {0, 1e9}, "Steps in all stages together; 0 to go by train.epochs.")
        .forPaperPreset(0);
    settings
        .real("train.epochs", epochs, {0.001, 1e4}, "Passes over the training captions, if train.steps is 0.")
        .implies("train.steps", std::int64_t{0});
    settings.integer("train.images", images, {1, 65536}, "Images in a batch.");
    settings
        .integer("train.captions_per_image", captionsPerImage, {1, 64},
                 "Captions of each image in a batch. The image is encoded once for all of them.")
        .forPaperPreset(1);
    settings.choice("train.mix", mix, {"proportional", "equal"},
                    "Each source's share of a batch: by its size, or the same for all.");
    settings.integer("train.accumulation", accumulation, {1, 1024}, "Batches whose gradients make one step.");
    settings.real("train.rate", rate, {1e-9, 1}, "Adam's peak learning rate.")
        .forPaperPreset(3e-4)
        .searchedOnLogScale({3e-4, 1e-2});
    settings
        .choice("train.schedule", schedule, {"cosine", "inverse-root", "steps", "constant"},
                "How the learning rate falls after the warm-up.")
        .forPaperPreset("inverse-root");
    settings
        .real("train.warmup", warmup, {0, 1},
              "Share of a stage in which the learning rate rises to its peak.")
        .implies("train.warmup_steps", std::int64_t{0});
    settings
        .integer("train.warmup_steps", warmupSteps, {0, 1e9},
                 "If above 0, the warm-up of a run of train.epochs, in place of train.warmup. "
                 "It is scaled with train.steps.")
        .forPaperPreset(20000);
    settings.real("train.decay", decay, {0, 1}, "Factor of each drop in the \"steps\" schedule.")
        .implies("train.schedule", "steps");
    settings
        .integer("train.decay_periods", decayPeriods, {1, 1000}, "Periods between drops in that schedule.")
        .implies("train.schedule", "steps");
    settings.real("train.beta2", beta2, {0.5, 0.99999}, "Adam's memory of squared gradients.");
    settings.real("train.weight_decay", weightDecay, {0, 1}, "Decoupled weight decay.").forPaperPreset(0);
    settings.real("train.clip_norm", clipNorm, {0, 1e6}, "Largest norm of a gradient; 0 for no clipping.");
    settings
        .real("train.label_smoothing", labelSmoothing, {0, 0.9},
              "Share of each word's probability that is spread over the vocabulary.")
        .forPaperPreset(0);
    settings.real(
        "train.scheduled_sampling", scheduledSampling, {0, 1},
        "Chance that the model reads its own word in place of the true one. It rises to this from 0.");
}

double rateFactor(const TrainOptions& options, std::int64_t step, std::int64_t steps) {
    const auto done = static_cast<double>(step);
    const auto total = static_cast<double>(steps);
    const double warmup = std::max(options.warmup * total, 1.0);
    if (done + 1 < warmup) {
        return (done + 1) / warmup;
    }
    switch (options.schedule) {
    case Schedule::Cosine:
        return (1 + std::cos(std::numbers::pi * (done + 1 - warmup) / (total + 1 - warmup))) / 2;
    case Schedule::InverseRoot:
        return std::sqrt(warmup / (done + 1));
    case Schedule::Steps:
        return std::pow(options.decay, std::floor(done * static_cast<double>(options.decayPeriods) / total));
    case Schedule::Constant:
        break;
    }
    return 1;
}

} // namespace crosscap
