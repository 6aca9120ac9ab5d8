#pragma once

#include "methods/adaptation/critics.h"
#include "methods/adaptation/pseudo_pairs.h"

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

/// Lines 4 to 10 of algorithm 1 of "Show, Adapt and Tell": each critic's loss on one batch, which it logs.
class CriticLosses {
public:
    /// The policy's sentences for some images, as words.
    using Generator = std::function<Tensor(const ImageBatch&, Random&)>;

    /// `pairs` may be null, unless the multi-modal critic is joint or the target's sentences are agreed ones.
    CriticLosses(const Training& training, const Critics& critics, const PseudoPairs* pairs,
                 const AdversarialOptions& options, const Captioner& policy, Generator generate);

    /// What one step of the critics reads of the policy.
    struct Batch {
        ImageBatch images; ///< these four are the multi-modal critic's
        std::vector<WordIds> paired;
        Tensor unpaired;
        Tensor generated;
        Tensor onTarget; ///< the domain critic's sentences, for images of the target
    };
    /// The policy does not change between the critics' steps, so it writes for several of them at once.
    std::vector<Batch> draw(std::int64_t steps, Random& random) const;

    struct Losses {
        Tensor domain; ///< each undefined for a critic that is switched off
        Tensor multimodal;
    };
    Losses operator()(const Batch& batch, Step& step) const;

private:
    Tensor ofDomainCritic(const Tensor& generated, Step& step) const;
    Tensor ofMultimodalCritic(const Batch& batch, Step& step) const;
    /// Each fills in `paired` and `unpaired`, and returns the images of all batches.
    ImageBatch drawPseudoPairs(std::vector<Batch>& batches, Random& random) const;
    ImageBatch drawTruePairs(std::vector<Batch>& batches, Random& random) const;

    const Training& training_;
    const UnpairedSet& target_;
    const Critics& critics_;
    const PseudoPairs* pairs_;
    AdversarialOptions options_;
    const Captioner& policy_;
    Generator generate_;
};

/// With what `reader` needs of them.
ImageBatch drawImages(const ImageSet& set, std::int64_t count, const Captioner& reader, Random& random);

} // namespace crosscap
