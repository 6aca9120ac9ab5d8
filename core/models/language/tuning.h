#pragma once

#include "models/attention_layers.h"
#include "models/language/adapter_share.h"
#include "models/run_plan.h"
#include "support/settings.h"

namespace crosscap {

/// What is trained around a frozen language model. Both pretrained captioners have these settings.
struct TuningOptions {
    std::int64_t rank = 16;
    double scale = 2;
    std::int64_t softTokens = 0;
    std::int64_t encoderLayers = 0;
    double share = 1; ///< training does not read it

    /// `model` is the first part of the keys.
    void declare(SettingsBinder& settings, const std::string& model);
    void plan(Planning& plan, const std::string& model) const;
    bool hasAdapters() const { return rank > 0 || encoderLayers > 0; }
};

/// Trained layers whose output is added to a frozen model's states. They add nothing at first.
class Adapter : public Module {
public:
    /// Multiplies what it adds from now on. Its weights stay as they are.
    void setShare(double share) { share_ = share; }

protected:
    double share() const { return share_; }

private:
    double share_ = 1;
};

/// Has each Adapter in `model` add that share of what it has learnt. For LoRA this is WiSE-FT (Wortsman et
/// al. 2022): the weights lie that far along the way from the pretrained to the tuned ones.
void setAdapterShare(const Module& model, double share);

/// Hu et al., "LoRA: Low-Rank Adaptation of Large Language Models", 2022.
class Lora : public Adapter {
public:
    Lora(Initializer& init, std::int64_t inputs, std::int64_t outputs, const TuningOptions& options);

    /// For the [rows, inputs] and [rows, outputs] of a frozen layer, in fp32. It overwrites `output`.
    Tensor operator()(const Tensor& input, const Tensor& output) const;

private:
    double scale_;
    Tensor down_;                              ///< A: [rank, inputs]
    Tensor up_;                                ///< B: [outputs, rank]
    mutable std::int64_t checkedVersion_ = -1; ///< of `up_`
    mutable bool isZero_ = false;
};

/// Whether the images have pretrained::RaggedRegions.
bool hasRaggedRegions(const ModelShape& shape);

/// Such regions are no grid. In its place, each image's are cut into so many runs of equal length.
inline constexpr std::int64_t bandsOfAnImage = 9;
/// [images, regions]: the band of each. Padding is in the last.
Tensor bandsOf(const ImageBatch& images);

/// Narrow Transformer layers that relate the cells of an image's grid.
class GridLayers : public Adapter {
public:
    GridLayers(Initializer& init, const ModelShape& shape, std::int64_t layers, std::int64_t outputWidth);

    /// [images, regions, output width], in fp32.
    Tensor operator()(const ImageBatch& images, const Pass& pass) const;

private:
    std::shared_ptr<RegionInput> input_;
    std::vector<std::shared_ptr<RegionLayer>> layers_;
    std::shared_ptr<Linear> output_;
    Tensor bands_; ///< their positions, if the regions are ragged
};

} // namespace crosscap
