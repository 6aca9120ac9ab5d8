#include "training/known_models.h"

#include "pretrained/frozen_layers.h"
#include "pretrained/model_size.h"
#include "tensors/module.h"

#include <chrono>

namespace crosscap {
namespace {

struct Published {
    const char* name;
    const char* family;
    const char* licence;
    std::int64_t millionWeights;
    std::int64_t bytesOfAWeight;
    double operations; ///< billions, for one tile and a short caption by beam search
};

constexpr std::array published{
    Published{"HuggingFaceTB/SmolVLM-256M-Instruct", "SmolVLM", "Apache-2.0", 256, 2, 250},
    Published{"HuggingFaceTB/SmolVLM-500M-Instruct", "SmolVLM", "Apache-2.0", 507, 2, 320},
    Published{"HuggingFaceTB/SmolVLM-Instruct", "SmolVLM", "Apache-2.0", 2246, 2, 1200},
    Published{"HuggingFaceTB/SmolVLM2-256M-Video-Instruct", "SmolVLM", "Apache-2.0", 256, 4, 250},
    Published{"HuggingFaceTB/SmolVLM2-500M-Video-Instruct", "SmolVLM", "Apache-2.0", 507, 4, 320},
    Published{"HuggingFaceTB/SmolVLM2-2.2B-Instruct", "SmolVLM", "Apache-2.0", 2247, 4, 1200},
    Published{"florence-community/Florence-2-base", "Florence-2", "MIT", 232, 2, 460},
    Published{"florence-community/Florence-2-base-ft", "Florence-2", "MIT", 232, 2, 460},
    Published{"florence-community/Florence-2-large", "Florence-2", "MIT", 777, 2, 1750},
    Published{"florence-community/Florence-2-large-ft", "Florence-2", "MIT", 777, 2, 1750},
    Published{"Qwen/Qwen3-VL-2B-Instruct", "Qwen3-VL", "Apache-2.0", 2128, 2, 1750},
    Published{"Qwen/Qwen3-VL-4B-Instruct", "Qwen3-VL", "Apache-2.0", 4438, 2, 3200},
    Published{"Qwen/Qwen3-VL-8B-Instruct", "Qwen3-VL", "Apache-2.0", 8767, 2, 5700}};

/// Of a layer like a vision tower's, at its best of a few tries.
double operationsPerSecond(const Compute& compute) {
    constexpr std::int64_t tokens = 1024;
    constexpr std::int64_t width = 768;
    constexpr int tries = 5;
    const c10::InferenceMode inference;
    Initializer init{Random(1)};
    const pretrained::Dense layer(init.uniform({4 * width, width}, 1), at::zeros({4 * width}), compute);
    const Tensor input = init.uniform({tokens, width}, 1).to(compute.device);
    std::chrono::duration<double> least = std::chrono::duration<double>::max();
    for (int attempt = 0; attempt < tries; ++attempt) {
        const auto start = std::chrono::steady_clock::now();
        layer.plain(input)[0][0].item();
        least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
    }
    return 2.0 * tokens * 4 * width * width / least.count();
}

} // namespace

std::vector<KnownModel> knownModels(const ComputeOptions& options) {
    constexpr double shareOfThatPace = 0.7; // which whole models reach, with their norms and attention
    const Compute compute = resolveCompute(options);
    const double pace = shareOfThatPace * operationsPerSecond(compute);
    return mapped(published, [&](const Published& model) {
        const hub::ModelFiles files(model.name, {}, {});
        const std::int64_t weights = model.millionWeights * 1'000'000;
        const std::int64_t memory = pretrained::memoryToCaption(weights, compute);
        return KnownModel{.name = model.name,
                          .family = model.family,
                          .licence = model.licence,
                          .weights = weights,
                          .bytes = weights * model.bytesOfAWeight,
                          .cached = pretrained::weightsAreAtHand(files),
                          .memory = memory,
                          .fits = memory <= pretrained::memoryOf(compute),
                          .seconds = model.operations * 1e9 / pace};
    });
}

} // namespace crosscap
