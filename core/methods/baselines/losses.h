#pragma once

#include "tensors/compute.h"

#include <vector>

// The formulas of the baseline methods, apart from their stages. All take and give fp32.
namespace crosscap {

// The two distances between domains are unbiased estimates, so they can be negative. A plain estimate from a
// small batch also counts the spread within each domain, which the encoder then lowers by collapsing.

/// DomainBed's CORAL penalty: the mean squared differences of two domains' means and covariances, averaged
/// over all pairs of `domains`, each [images, width] with at least 4 images.
Tensor coralPenalty(const std::vector<Tensor>& domains);

/// Sagawa et al. 2020, algorithm 1: raises each group's entry of `logWeights` by `eta` times its loss,
/// normalises them, and returns the losses' weighted sum.
Tensor groupDroLoss(const Tensor& losses, const Tensor& logWeights, double eta);

struct ContrastiveLosses {
    Tensor alignment;    ///< half the squared distance, over the pairs of one class
    Tensor separation;   ///< half the squared shortfall from the margin, over the pairs of two classes
    Tensor alignedShare; ///< of the pairs
};
/// CCSA (Motiian et al. 2017). Each loss is a mean over pairs from different domains, and 0 without any.
ContrastiveLosses ccsaLosses(const Tensor& embeddings, const Tensor& classes, const Tensor& domains,
                             double margin);

/// MMD-AAE's distance (Li et al. 2018) as its Keras implementation has it: the sum of the squared MMD of all
/// ordered pairs of the K `domains`, over K squared. Each has at least 2 images. The kernel is the mean of
/// exp(-d / 2s) for s of 1, 5 and 10, where d is the mean squared difference of two codes.
Tensor multiDomainMmd(const std::vector<Tensor>& domains);

/// The least-squares GAN's loss for `verdicts` that should all be `wanted`.
Tensor leastSquares(const Tensor& verdicts, double wanted);

struct KHardTriplets {
    Tensor loss;  ///< the mean hinge of the triplets; 0 without any
    Tensor count; ///< of triplets, for each anchor
};
/// EISNet (Wang et al. 2020). Each anchor takes one of its positives among `keys`, and up to `k` negatives
/// that are further away than that one by less than `margin`, in squared distance. The masks and `priority`
/// are [anchors, keys]; where there is a choice, the higher priority, in (0, 1], wins.
KHardTriplets kHardTriplets(const Tensor& anchors, const Tensor& keys, const Tensor& positive,
                            const Tensor& negative, const Tensor& priority, std::int64_t k, double margin);

/// Rennie et al. 2017: REINFORCE with the greedy caption's reward as the baseline, for each sampled word.
/// `logProbabilities` and `mask` are [captions, length], `rewards` [images, captions of each], and
/// `greedyRewards` [images].
Tensor selfCriticalLoss(const Tensor& logProbabilities, const Tensor& mask, const Tensor& rewards,
                        const Tensor& greedyRewards);

/// Dai and Lin 2017, with one mismatched pair's weight for each matched one. `gains` are captions' log
/// probabilities less those under the reference captioner.
Tensor contrastiveLoss(const Tensor& gains, bool matched);

} // namespace crosscap
