#pragma once

#include "methods/adaptation/matches.h"
#include "methods/adaptation/stand_ins.h"
#include "methods/loss_stage.h"

namespace crosscap {

/// Target sentences for each target image, to train on as if they were its captions. Retrieved pseudo-pairs
/// are from Zhao, Wu and Luo (IEEE TIP, 2021); how they are matched is ours.
class PseudoPairs : public Module {
public:
    PseudoPairs(const MethodContext& context, const Training& training, SentenceChoice choice);

    const PseudoPairOptions& options() const { return options_; }

    /// Unless that is done.
    void make();
    /// Chooses again among more of each image's sentences, for those that `model` finds likelier with this
    /// image than with the others that have them.
    void remake(const Captioner& model);
    /// Hands over the pairs' record and warnings, once after each making.
    void report(Step& step);

    struct Draw {
        std::vector<std::size_t> images;
        std::vector<const Caption*> sentences; ///< equally many for each image
    };
    Draw draw(std::int64_t images, std::int64_t sentencesOfEach, Random& random) const;
    bool gives(std::size_t image, const Caption& sentence) const;

    /// The mean over the words, of a batch of `images`. With projections, stand-ins take the place of some.
    Tensor crossEntropy(const Captioner& model, std::int64_t images, Step& step);

private:
    void keep(Matches matches);

    const Vocabulary& vocabulary_;
    const Training& training_;
    const UnpairedSet& target_;
    PseudoPairOptions options_;
    SentenceChoice choice_;
    Tensor sentences_; ///< [target images, pairs of each], on the CPU; -1 until they are made
    double standInShare_ = 0;
    std::optional<StandIns> standIns_;
    std::optional<Json> record_;
    std::vector<std::string> warnings_;
};

/// Cross-entropy on pseudo-pairs, mixed with source pairs.
class PseudoPairStage : public LossStage {
public:
    /// A round after the first begins by matching again.
    PseudoPairStage(MethodContext& context, const Training& training, std::shared_ptr<PseudoPairs> pairs,
                    std::string title, double share, bool matchesAgain = false);

    void begin() override;

protected:
    std::vector<Loss> losses(const PairedBatch& batch, Step& step) override;

private:
    std::shared_ptr<PseudoPairs> pairs_;
    bool matchesAgain_;
    double share_; ///< of a batch
    std::int64_t targetImages_;
};

} // namespace crosscap
