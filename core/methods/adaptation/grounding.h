#pragma once

#include "methods/adaptation/policy_gradient.h"

namespace crosscap {

/// Ours: how well the policy's words fit their images, by the word detectors. At each place of the drawn
/// sentences it takes the expected detection of the next word, where repeating a word counts against it.
/// The result is the sum over a sentence, and the mean over the sentences. Being an expectation over the
/// whole vocabulary, its gradient has none of REINFORCE's noise.
///
/// `detections` is [sentences, detected words], and `words` names its columns.
Tensor expectedDetection(const PolicyGradient& policy, const Tensor& detections, const Tensor& words);

} // namespace crosscap
