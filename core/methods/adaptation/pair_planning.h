#pragma once

#include "methods/adaptation/options.h"
#include "methods/planning.h"

// What the plans share of the methods that work with the target's sentences.
namespace crosscap {

/// For critics that follow pseudo-pairs: the paper's. A higher one undid some of what those had taught.
inline constexpr double gentleAdversarialRate = 5e-5;

inline constexpr const char* withoutPretraining =
    "a run that has no source, or starts from another, has no pre-training";

/// The target's store, and the projection onto it. Set `plan.pseudoPairs` first.
void planSentences(const Settings& settings, MethodPlan& plan);
/// That, and the pseudo-pairs, if `plan` has any. `taught` is whether a loss trains the captioner on them.
void planPairs(const Settings& settings, MethodPlan& plan, SentenceChoice choice, bool taught);

/// MethodEntry::settle.
Settings settleAdaptation(Settings values, const Settings& chosen, bool precomputed);

/// These throw InputError.
void checkProjection(const Settings& settings);
void checkAdaptation(const Settings& settings);

} // namespace crosscap
