// The image towers of SigLIP and CLIP.
#include "pretrained/towers.h"
#include "pretrained/vision/image_architectures.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

/// SigLIP's pooling: one learned query attends to the patches.
class AttentionHead {
public:
    AttentionHead(const Weights& weights, const TransformerShape& shape, const Compute& compute)
        : shape_(shape),
          query_(at::linear(weights[head + "probe"], inputWeight(weights).slice(0, 0, shape.width),
                            inputBias(weights).slice(0, 0, shape.width))
                     .view({1, shape.heads, 1, -1})
                     .to(compute.device, compute.type)),
          keyValue_(inputWeight(weights).slice(0, shape.width), inputBias(weights).slice(0, shape.width),
                    compute),
          output_(weights, {head + "attention.out_proj"}, compute),
          norm_(weights, head + "layernorm", shape.epsilon, compute),
          expand_(weights, {head + "mlp.fc1"}, compute), contract_(weights, {head + "mlp.fc2"}, compute) {}

    /// [images, patches, width] to [images, width].
    Tensor operator()(const Tensor& patches) const {
        // [2, images, heads, patches, head width]
        const Tensor parts = keyValue_.plain(patches)
                                 .to(keyValue_.type())
                                 .unflatten(2, {2, shape_.heads, -1})
                                 .permute({2, 0, 3, 1, 4});
        const Tensor mixed = at::scaled_dot_product_attention(query_.expand({patches.size(0), -1, -1, -1}),
                                                              parts[0], parts[1]);
        const Tensor attended = output_.plain(mixed.flatten(1)).to(at::kFloat);
        return attended + contract_.plain(expand_.activated(norm_(attended), shape_.activation));
    }

private:
    static inline const std::string head = "vision_model.head.";
    static Tensor inputWeight(const Weights& weights) { return weights[head + "attention.in_proj_weight"]; }
    static Tensor inputBias(const Weights& weights) { return weights[head + "attention.in_proj_bias"]; }

    TransformerShape shape_;
    Tensor query_;
    Dense keyValue_;
    Dense output_;
    Norm norm_;
    Dense expand_;
    Dense contract_;
};

Dense patchEmbedding(const Weights& weights, const Compute& compute) {
    const std::string name = "vision_model.embeddings.patch_embedding";
    const Tensor kernel = weights[name + ".weight"].flatten(1);
    // Never in int8: pixels are mostly their patch's mean colour, whose rounding would drown the detail.
    return {kernel,
            weights.has(name + ".bias") ? weights[name + ".bias"] : at::zeros({kernel.size(0)}),
            {compute.device, compute.type}};
}

ImageNetwork buildSigLip(const Weights& weights, const ImageTowerDesign& design, const Compute& compute) {
    const auto trunk = sigLipTrunk(weights, design, compute);
    const AttentionHead pool(weights, design.shape, compute);
    return [=](const Tensor& pixels) {
        const Tensor patches = trunk(pixels);
        const Tensor pooled = pool(patches);
        return ImageOutput{mapOf(patches, design.mapSide), pooled, pooled};
    };
}

ImageNetwork buildClip(const Weights& weights, const ImageTowerDesign& design, const Compute& compute) {
    const Dense embed = patchEmbedding(weights, compute);
    const Tensor classToken = weights["vision_model.embeddings.class_embedding"].to(compute.device);
    const Tensor places = weights["vision_model.embeddings.position_embedding.weight"].to(compute.device);
    const Norm firstNorm(weights, "vision_model.pre_layrnorm", design.shape.epsilon,
                         compute); // so spelt in the files
    const std::vector<TransformerLayer> layers =
        towerLayers(weights, "vision_model", design.shape, false, compute);
    const Norm lastNorm(weights, "vision_model.post_layernorm", design.shape.epsilon, compute);
    const Dense project(weights, {"visual_projection"}, compute);
    return [=](const Tensor& pixels) {
        const Tensor patches = embed.plain(patchesOf(pixels.to(compute.device), design.patch));
        const Tensor embedded = at::cat({classToken.expand({pixels.size(0), 1, -1}), patches}, 1) + places;
        const Tensor states = throughLayers(layers, firstNorm(embedded));
        const Tensor pooled = lastNorm(states.select(1, 0));
        return ImageOutput{mapOf(states.slice(1, 1), design.mapSide), pooled, project.plain(pooled)};
    };
}

Architecture imageTower(const Json& config, const std::string& model, std::int64_t side,
                        decltype(&buildClip) build) {
    const Json own = towerConfig(config, "vision");
    const ImageTowerDesign design = towerDesign(own, model, side);
    return {config.at("model_type"), design.shape.width, design.mapSide,
            [=](const Weights& weights, const Compute& compute) { return build(weights, design, compute); },
            checkedSize(own.at("joint_width"), model, "projection size")};
}

} // namespace

ImageTowerDesign towerDesign(const Json& ofTower, const std::string& model, std::int64_t side) {
    if (ofTower.at("image_size") != side) {
        throw InputError(
            fmt::format("{} takes pictures of {} pixels a side, but its image processor makes {}", model,
                        toJsonText(ofTower.at("image_size")), side));
    }
    const std::int64_t patch = checkedSize(ofTower.at("patch_size"), model, "patch_size");
    return {towerShape(ofTower, model), patch, side / patch};
}

std::function<Tensor(const Tensor&)> sigLipTrunk(const Weights& weights, const ImageTowerDesign& design,
                                                 const Compute& compute) {
    const Dense embed = patchEmbedding(weights, compute);
    const Tensor places = weights["vision_model.embeddings.position_embedding.weight"].to(compute.device);
    const std::vector<TransformerLayer> layers =
        towerLayers(weights, "vision_model", design.shape, false, compute);
    const Norm lastNorm(weights, "vision_model.post_layernorm", design.shape.epsilon, compute);
    return [=](const Tensor& pixels) {
        const Tensor embedded = embed.plain(patchesOf(pixels.to(compute.device), design.patch)) + places;
        return lastNorm(throughLayers(layers, embedded));
    };
}

Architecture sigLipImageTower(const Json& config, const std::string& model, std::int64_t side) {
    return imageTower(config, model, side, buildSigLip);
}

Architecture clipImageTower(const Json& config, const std::string& model, std::int64_t side) {
    return imageTower(config, model, side, buildClip);
}

} // namespace crosscap::pretrained
