#include "features/earned_precision.h"

#include "features/encoders.h"
#include "support/hash.h"
#include "support/system.h"
#include "tensors/module.h"

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

constexpr int verdictVersion = 1;

/// Clouds of every size, whose spectrum is that of a photograph.
Image trialPicture() {
    constexpr std::int64_t height = 384;
    constexpr std::int64_t width = 512;
    Initializer init{Random(1)};
    const Tensor sum = at::zeros({1, 3, height, width});
    for (std::int64_t cells = 2; cells < height; cells *= 2) {
        const Tensor noise = init.normal({1, 1, cells, cells}, 1) + init.normal({1, 3, cells, cells}, 0.5);
        sum.add_(at::upsample_bicubic2d(noise, {height, width}, false), 1 / std::pow(cells, 0.25));
    }
    const Tensor bytes = (sum.sigmoid() * 255).to(at::kByte).permute({0, 2, 3, 1}).contiguous();
    return {width, height, {bytes.data_ptr<std::uint8_t>(), bytes.data_ptr<std::uint8_t>() + bytes.numel()}};
}

} // namespace

Compute earnedPrecision(const ComputeOptions& options, const PrecisionTrial& trial,
                        const std::function<Tensor(const Compute&)>& outputs) {
    Compute compute = resolveCompute(options);
    Tensor exact;
    while (options.precision == Precision::Auto && (compute.int8 || compute.type != at::kFloat)) {
        Json verdict =
            cache::withPrecision({{"model", trial.identity}, {"on_gpu", compute.device.is_cuda()}}, compute);
        const fs::path file = trial.cacheFolder / "precision" / (digest(verdict.dump()) + ".json");
        std::optional<double> cosine;
        ignoreInputError([&] {
            if (const Json stored = readJsonFile(file).value("cosine", Json()); stored.is_number()) {
                cosine = stored;
            }
        });
        if (!cosine) {
            trial.job.advance("Checking the precision of " + trial.name, 0, 0);
            exact = exact.defined() ? exact : outputs({.device = compute.device, .borrowsWeights = true});
            releaseFreedMemory();
            cosine = at::cosine_similarity(outputs(compute).to(at::kFloat), exact)
                         .nan_to_num(0)
                         .mean()
                         .item<double>();
            verdict["cosine"] = *cosine;
            ignoreInputError(
                [&] { writeVersionedJson(file, verdictVersion, verdict); }); // a home may be read-only
            if (*cosine < leastCosineWithFp32) {
                spdlog::info("{} does without {}, in which its cosine with fp32 is only {:.4f}", trial.name,
                             compute.precisionName(), *cosine);
            }
        }
        if (*cosine >= leastCosineWithFp32) {
            break;
        }
        compute = {compute.device, compute.int8 ? compute.type : at::kFloat};
    }
    return compute;
}

Compute earnedByTower(const pretrained::ImageModel& model, const ComputeOptions& options,
                      PrecisionTrial trial) {
    trial.name = "the vision tower of " + trial.name;
    trial.identity += " tower";
    return earnedPrecision(options, trial, [&](const Compute& compute) {
        const c10::InferenceMode inference;
        const Tensor pixels = pretrained::preprocess(trialPicture(), model.preprocessing, ImageView::Whole);
        return model.load(compute)(pixels).map.flatten(2)[0].t();
    });
}

Tensor trialLogits(const pretrained::LanguageModel& model) {
    const Tensor logits =
        model
            .logitsOfText(
                "Two children in red coats are feeding ducks beside a frozen pond, while an old man "
                "reads a newspaper on a wooden bench. The sky is grey, and 12 bare trees line the path.")
            .to(at::kFloat);
    return logits - logits.mean(1, true);
}

} // namespace crosscap
