#pragma once

#include "support/settings.h"

// What the settings of the adapting methods must agree on.
namespace crosscap {

/// For critics that follow pseudo-pairs: the paper's. A higher one undid some of what those had taught.
inline constexpr double gentleAdversarialRate = 5e-5;

/// Replaces pairs.match=auto in resolved `settings`, and changes defaults that cannot work with the rest,
/// unless `chosen` has them. `precomputed` is whether the target comes with its own features.
void settleAdaptation(Settings& settings, const Settings& chosen, bool precomputed);

/// For word detectors, or for a multi-modal critic outside the joint space.
bool adaptationNeedsSources(const Settings& settings);

/// These throw InputError.
void checkProjection(const Settings& settings);
void checkPseudoPairs(const Settings& settings);
void checkCritics(const Settings& settings);

} // namespace crosscap
