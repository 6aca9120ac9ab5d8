#pragma once

#include "decoding/rollouts.h"
#include "methods/adaptation/options.h"

namespace crosscap {

struct PolicyGradient {
    Tensor sentences; ///< [images times samples, length], drawn from the policy
    /// Its gradient is an unbiased estimate of minus that of the expected reward, as a mean over the images.
    Tensor loss;
    Tensor entropy;   ///< the policy's, summed over a sentence's words; the mean over the sentences
    double words = 0; ///< the mean length, with the end token
};

/// REINFORCE with Monte Carlo rollouts ("Show, Adapt and Tell", equations 3 to 6). `pass` gives the dropout
/// under which the sentences are drawn.
PolicyGradient policyGradient(const Captioner& model, const ImageBatch& images, const SentenceScorer& scorer,
                              const AdversarialOptions& options, Random& random, const Pass& pass);

} // namespace crosscap
