// Dosovitskiy et al., "An Image is Worth 16x16 Words", ICLR 2021, and Oquab et al., "DINOv2", 2023.
#include "pretrained/frozen_layers.h"
#include "pretrained/vision/image_architectures.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap::pretrained {
namespace {

struct Design {
    bool dino = false;
    TransformerShape shape;
    std::int64_t patch = 0;
    std::int64_t mapSide = 0;
};

TransformerLayer readLayer(const Weights& weights, const Design& design, std::int64_t index,
                           const Compute& compute) {
    const std::string layer = fmt::format("encoder.layer.{}.", index);
    const auto named = [&](const char* inVit, const char* inDino) {
        return layer + (design.dino ? inDino : inVit);
    };
    // DINOv2 scales each branch by a learned vector, which folds into the branch's last layer.
    const auto scale = [&](const char* name) { return design.dino ? weights[layer + name] : Tensor(); };
    const std::string attention = layer + "attention.attention.";
    return {design.shape.heads,
            true,
            Dense(weights, {attention + "query", attention + "key", attention + "value"}, compute),
            Dense(weights, {layer + "attention.output.dense"}, compute, scale("layer_scale1.lambda1")),
            Norm(weights, named("layernorm_before", "norm1"), design.shape.epsilon, compute),
            Dense(weights, {named("intermediate.dense", "mlp.fc1")}, compute),
            Dense(weights, {named("output.dense", "mlp.fc2")}, compute, scale("layer_scale2.lambda1")),
            Norm(weights, named("layernorm_after", "norm2"), design.shape.epsilon, compute)};
}

/// [1, patches, width], resampled if the model was trained on another size.
Tensor patchPositions(const Tensor& stored, std::int64_t mapSide) {
    const std::int64_t storedSide = std::lround(std::sqrt(stored.size(1)));
    if (storedSide == mapSide) {
        return stored;
    }
    const Tensor map = stored.reshape({1, storedSide, storedSide, -1}).permute({0, 3, 1, 2});
    return at::upsample_bicubic2d(map, {mapSide, mapSide}, false).flatten(2).transpose(1, 2);
}

ImageNetwork buildTransformer(const Weights& weights, const Design& design, const Compute& compute) {
    const Tensor positions = weights["embeddings.position_embeddings"];
    const Tensor classToken = (weights["embeddings.cls_token"] + positions.slice(1, 0, 1)).to(compute.device);
    const Tensor places = patchPositions(positions.slice(1, 1), design.mapSide).to(compute.device);
    const Dense embed(weights["embeddings.patch_embeddings.projection.weight"].flatten(1),
                      weights["embeddings.patch_embeddings.projection.bias"], compute);
    std::vector<TransformerLayer> layers = mapped(firstIndices(design.shape.layers), [&](std::int64_t index) {
        return readLayer(weights, design, index, compute);
    });
    const Norm lastNorm(weights, "layernorm", design.shape.epsilon, compute);

    return [=](const Tensor& pixels) {
        const std::int64_t images = pixels.size(0);
        const Tensor patches = patchesOf(pixels.to(compute.device), design.patch);
        Tensor states = at::cat({classToken.expand({images, -1, -1}), embed.plain(patches) + places}, 1);
        for (const TransformerLayer& layer : layers) {
            states = layer(states);
        }
        return ImageOutput{mapOf(lastNorm(states.slice(1, 1)), design.mapSide)};
    };
}

} // namespace

Architecture visionTransformer(const Json& config, const std::string& model, std::int64_t side) {
    requireSetting(config, model, "use_swiglu_ffn", false);
    const auto family = config.at("model_type").get<std::string>();
    const bool dino = family == "dinov2";
    const std::int64_t patch = checkedSize(config.at("patch_size"), model, "patch_size");
    const Design design{dino, transformerShape(config, model, dino ? 1e-6 : 1e-12), patch, side / patch};
    return {family, design.shape.width, design.mapSide,
            [design](const Weights& weights, const Compute& compute) {
                return buildTransformer(weights, design, compute);
            }};
}

} // namespace crosscap::pretrained
