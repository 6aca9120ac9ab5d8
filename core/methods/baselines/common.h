#pragma once

#include "methods/loss_stage.h"
#include "methods/registry.h"

// What several baseline methods share.
namespace crosscap {

/// `distance` between the sources, from one of `rows` for each image of `batch`. Sources with fewer than
/// `least` images are left out with a warning; it is 0 unless two remain.
Tensor distanceOfSources(Tensor (*distance)(const std::vector<Tensor>&), std::int64_t least,
                         const Tensor& rows, const PairedBatch& batch, Step& step);

/// `entry`, for a method that compares the sources within a batch: it needs two, and gives them equal shares.
MethodEntry comparingSources(MethodEntry entry);

/// Uniform in (0, 1], on the device of `like` and of its shape.
Tensor uniformLike(const Tensor& like, Random& random);

struct ClassOptions {
    std::int64_t count = 11;
    bool centreDomains = true;

    void declare(SettingsBinder& settings);
};

/// Stands in for class labels: spherical k-means over the sources' frozen pooled features.
class PseudoClasses : public Module {
public:
    PseudoClasses(const MethodContext& context, const Training& training);

    void fit();

    /// The class of each image.
    Tensor operator()(const PairedBatch& batch) const;

private:
    const Training* training_;
    ClassOptions options_;
    Tensor origins_; ///< [sets, feature width]
    Tensor centres_; ///< [classes, feature width]
};

/// For a stage that goes on from a trained captioner: a small constant rate, with no warm-up.
TrainOptions fineTuning(TrainOptions options, double rate);

/// Adds a `Tuning` stage, which needs a trained captioner and follows no schedule. Unless the run starts from
/// another, cross-entropy first takes the steps that `share`, the setting `shareKey`, leaves.
template <class Tuning>
void addAfterPretraining(MethodPlan& plan, const std::string& shareKey, double share, std::set<Reads> reads) {
    plan.onlyIf(!plan.startsFromRun, {shareKey}, "a run that starts from another has no pre-training");
    if (!plan.startsFromRun) {
        plan.add<LossStage>(readsAllBut(), "xe", 1 - share);
    }
    reads.insert({Reads::BatchSize, Reads::Mix, Reads::WeightDecay});
    plan.add<Tuning>(reads);
}

} // namespace crosscap
