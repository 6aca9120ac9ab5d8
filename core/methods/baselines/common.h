#pragma once

#include "methods/loss_stage.h"
#include "methods/registry.h"

// What several baseline methods share.
namespace crosscap {

/// `distance` between the sources, from one of `rows` for each image of `batch`. Sources with fewer than
/// `least` images are left out with a warning; it is 0 unless two remain.
Tensor distanceOfSources(Tensor (*distance)(const std::vector<Tensor>&), std::int64_t least,
                         const Tensor& rows, const PairedBatch& batch, Step& step);

/// For methods that compare the sources within a batch.
PresetValues equalBatches();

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

/// MethodEntry::create for a `Tuning(MethodContext&, const Training&)` stage that needs a trained captioner.
/// Unless the run starts from another, cross-entropy first takes the share of the steps that the stage
/// leaves.
template <class Tuning>
std::shared_ptr<Method> afterPretraining(MethodContext& /*context*/) {
    struct TwoStages : Method {
        std::vector<std::shared_ptr<Stage>> stages(MethodContext& context,
                                                   const Training& training) override {
            const auto tuning = std::make_shared<Tuning>(context, training);
            if (training.pretrained) {
                return {tuning};
            }
            return {std::make_shared<LossStage>(context, training, "xe", 1 - tuning->share()), tuning};
        }
    };
    return std::make_shared<TwoStages>();
}

} // namespace crosscap
