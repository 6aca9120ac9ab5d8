#include "methods/retrieval/retrieval.h"

#include "methods/registry.h"

namespace crosscap {
namespace {

void planRetrieval(const Settings& settings, MethodPlan& plan) {
    const auto options = readOptions<RetrievalOptions>(settings);
    plan.store = {options.sentences, options.pictures};
}

void planNearest(const Settings& settings, MethodPlan& plan) {
    planRetrieval(settings, plan);
    plan.store.byPictures = true;
    plan.onlyIf(false, {"retrieval.pictures"}, "nearest reads the pictures of all its sentences");
}

} // namespace

void RetrievalOptions::declare(SettingsBinder& settings) {
    settings.integer("retrieval.sentences", sentences, {1, 1e6},
                     "The most different sentences to embed and keep with the run.");
    settings.integer("retrieval.pictures", pictures, {0, 1e5},
                     "Training pictures over which each sentence's usual cosine is averaged.");
    settings.integer("retrieval.neighbours", neighbours, {1, 1000},
                     "How many of the nearest sentences vote.");
    settings.real("retrieval.temperature", temperature, {1e-4, 10},
                  "The fall in cosine that divides a sentence's vote by e.");
    settings.real(
        "retrieval.centring", centring, {0, 1},
        "The share of its usual cosine that a sentence loses, so that those near everything rank lower.");
}

MethodEntry retrievalMethod() {
    return {.name = "retrieval",
            .summary = "No training: chooses among the sources' sentences, in a joint image-text space.",
            .kind = RunKind::Retrieval,
            .settings = describeOptions<RetrievalOptions>(),
            .plan = planRetrieval};
}

MethodEntry targetRetrievalMethod() {
    return {.name = "target-retrieval",
            .summary =
                "No training: chooses among the target's unpaired sentences, in a joint image-text space.",
            .protocol = Protocol::Adaptation,
            .kind = RunKind::Retrieval,
            .settings = describeOptions<RetrievalOptions>(),
            .plan = planRetrieval,
            .minSources = 0};
}

MethodEntry nearestMethod() {
    // Centred pictures differ far more in their cosines than sentences do.
    const Settings presets{{"retrieval.temperature", 0.45}, {"retrieval.centring", 1.0}};
    return {.name = "nearest",
            .summary =
                "No training: chooses among the captions of the target's most similar training pictures.",
            .protocol = Protocol::UpperBound,
            .kind = RunKind::Retrieval,
            .settings = describeOptions<RetrievalOptions>(),
            .plan = planNearest,
            .minSources = 0,
            .presets = {presets, presets}};
}

} // namespace crosscap
