#include "models/language/tuning.h"

#include "pretrained/language/language_model.h"

#include <cmath>

namespace crosscap {
namespace {

constexpr RegionLayer::Sizes gridLayerSizes{.width = 128, .innerWidth = 256, .heads = 4};
constexpr double gridDropout = 0.1;

} // namespace

void TuningOptions::declare(SettingsBinder& settings, const std::string& model) {
    settings.integer(model + ".lora_rank", rank, {0, 512}, "Rank of the LoRA in each block; 0 for none.");
    settings.real(model + ".lora_scale", scale, {0.001, 1000},
                  "Factor of what LoRA adds: alpha over the rank.");
    settings.integer(model + ".soft_tokens", softTokens, {0, 128},
                     "Length of the learned soft prompt; 0 for none.");
    settings.integer(model + ".encoder_layers", encoderLayers, {0, 12},
                     "Narrow layers that relate the cells of the feature grid, as a jigsaw task needs.");
    settings.real(
        adapterShareSetting, share, {0, 1},
        "How much of its tuning a pretrained captioner keeps when it writes. Less can suit unseen domains.");
}

void TuningOptions::plan(Planning& plan, const std::string& model) const {
    plan.onlyIf(rank > 0, {model + ".lora_scale"}, model + ".lora_rank is 0");
    plan.onlyIf(hasAdapters(), {adapterShareSetting}, "the run has neither LoRA nor encoder layers");
}

void setAdapterShare(const Module& model, double share) {
    for (const auto& module : model.modules(false)) {
        if (auto* adapter = module->as<Adapter>()) {
            adapter->setShare(share);
        }
    }
}

Lora::Lora(Initializer& init, std::int64_t inputs, std::int64_t outputs, const TuningOptions& options)
    : scale_(options.scale),
      down_(register_parameter(
          "down", init.uniform({options.rank, inputs}, 1 / std::sqrt(static_cast<double>(inputs))))),
      up_(register_parameter("up", init.constant({outputs, options.rank}, 0))) {}

Tensor Lora::operator()(const Tensor& input, const Tensor& output) const {
    // Versions rise with every change, so this is known once for a model that is taken as it is.
    if (!torch::GradMode::is_enabled() && std::exchange(checkedVersion_, up_._version()) != up_._version()) {
        isZero_ = !up_.any().item<bool>();
    }
    const bool addsNothing = (isZero_ || share() == 0) && !torch::GradMode::is_enabled();
    return addsNothing ? output : addLowRank(output, input, down_, up_, scale_ * share());
}

bool hasRaggedRegions(const ModelShape& shape) {
    return shape.backbone && shape.backbone->about().captioner != nullptr && shape.gridSide == 0 &&
           shape.featureWidth ==
               (1 + shape.backbone->picture().deepLayers) * shape.backbone->shape().width + 1;
}

Tensor bandsOf(const ImageBatch& images) {
    const std::int64_t most = images.regions.size(1);
    const Tensor places =
        torch::arange(most, images.regions.device()).expand({images.size(), -1}) * bandsOfAnImage;
    return (images.mask.defined() ? places.div(images.mask.sum(1, true), "floor") : places.div(most, "floor"))
        .clamp_max(bandsOfAnImage - 1);
}

GridLayers::GridLayers(Initializer& init, const ModelShape& shape, std::int64_t layers,
                       std::int64_t outputWidth)
    : input_(add<RegionInput>("input", init, shape, gridLayerSizes.width)),
      output_(add<Linear>("output", init, gridLayerSizes.width, outputWidth)) {
    layers_ = addLayers<RegionLayer>("layer", layers, init, gridLayerSizes, gridDropout);
    if (hasRaggedRegions(shape)) {
        bands_ = register_parameter("bands", init.normal({bandsOfAnImage, gridLayerSizes.width}, 0.2));
    }
    const torch::NoGradGuard noGrad;
    output_->weight().zero_();
}

Tensor GridLayers::operator()(const ImageBatch& images, const Pass& pass) const {
    Tensor regions = (*input_)(images.regions);
    if (bands_.defined()) {
        regions = regions + torch::embedding(bands_, bandsOf(images)).to(regions.scalar_type());
    }
    for (const auto& layer : layers_) {
        regions = (*layer)(regions, images.mask, pass);
    }
    return (*output_)(torch::layer_norm(regions, {gridLayerSizes.width})).to(torch::kFloat32) * share() /
           std::sqrt(static_cast<double>(gridLayerSizes.width));
}

} // namespace crosscap
