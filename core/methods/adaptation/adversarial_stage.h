#pragma once

#include "methods/adaptation/critics.h"
#include "methods/adaptation/pseudo_pairs.h"
#include "methods/adaptation/word_detectors.h"
#include "methods/loss_stage.h"

namespace crosscap {

/// [images, images], true where the caption of sample j may stand as unpaired with the image of sample i:
/// that image has no such caption.
Tensor unpairedMask(std::span<const PairedSet> sets, const std::vector<Sample>& samples);

/// Ours: the multi-modal critic learns paired from unpaired first. That needs no sampling, so it is cheap.
class MatchingStage : public LossStage {
public:
    MatchingStage(MethodContext& context, const Training& training, MultimodalCritic& critic, double share);

protected:
    std::vector<Loss> losses(const PairedBatch& batch, Step& step) override;

private:
    MultimodalCritic& critic_;
    const Training& training_;
};

/// Algorithm 1 of "Show, Adapt and Tell". One step is the critics' steps and then one of the captioner.
class AdversarialStage : public Stage {
public:
    /// With `pairs`, the captioner's loss keeps their cross-entropy.
    AdversarialStage(MethodContext& context, const Training& training, Critics& critics,
                     std::shared_ptr<PseudoPairs> pairs, double share);

    void begin() override;
    void step(Step& step) override;

private:
    std::vector<std::size_t> drawTargetImages(Random& random) const;
    ImageBatch targetImages(Random& random) const;
    /// Null if the reward has no use for them, or no word can be detected.
    const Detections* detections(Step& step);
    /// As words.
    Tensor generate(const ImageBatch& images, Random& random) const;
    void trainDomainCritic(Step& step);
    void trainMultimodalCritic(Step& step);
    void trainCaptioner(Step& step);
    void checkHealth(Step& step);

    Captioner& captioner_;
    const Training& training_;
    const UnpairedSet& target_;
    Critics& critics_;
    std::shared_ptr<PseudoPairs> pairs_;
    AdversarialOptions options_; ///< with the policy's limit in the captioner's tokens
    DecodeOptions decoding_;
    TextCodec codec_;
    PseudoPairOptions detecting_;
    std::optional<Detections> detections_; ///< no checkpoint needs them, since they follow from the data
    std::shared_ptr<Adam> captionerOptimizer_;
    std::shared_ptr<Adam> domainOptimizer_;
    std::shared_ptr<Adam> multimodalOptimizer_;
    Tensor health_; ///< since the last check: the steps, and the sum of their mean rewards
};

} // namespace crosscap
