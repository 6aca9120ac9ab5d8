#pragma once

#include "pretrained/language/language_model.h"

// With `precision = auto`, a pretrained captioner gets int8 or bf16 only if it then stays close to fp32, on a
// built-in picture or sentence. It is tried once, and the user's cache keeps the cosine.
namespace crosscap {

inline constexpr double leastCosineWithFp32 = 0.995;

struct PrecisionTrial {
    std::string name;
    std::string identity; ///< of its files
    Job job;
    fs::path cacheFolder = userCacheFolder();
};

/// The fastest that passes. `outputs` gives [tokens, values], and their mean cosine counts.
Compute earnedPrecision(const ComputeOptions& options, const PrecisionTrial& trial,
                        const std::function<Tensor(const Compute&)>& outputs);

Compute earnedByTower(const pretrained::ImageModel& model, const ComputeOptions& options,
                      PrecisionTrial trial);

/// The `outputs` of a language model.
Tensor trialLogits(const pretrained::LanguageModel& model);

} // namespace crosscap
