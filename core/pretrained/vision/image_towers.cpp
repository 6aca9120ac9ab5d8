// The image towers of SigLIP, CLIP and SmolVLM.
#include "pretrained/towers.h"
#include "pretrained/vision/image_architectures.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

struct ImageTowerDesign {
    TransformerShape shape;
    std::int64_t patch = 0;
    std::int64_t mapSide = 0;
};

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

/// From pixels to [images, patches, width].
auto sigLipTrunk(const Weights& weights, const ImageTowerDesign& design, const Compute& compute) {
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

ImageNetwork buildSigLip(const Weights& weights, const ImageTowerDesign& design, const Compute& compute) {
    const auto trunk = sigLipTrunk(weights, design, compute);
    const AttentionHead pool(weights, design.shape, compute);
    return [=](const Tensor& pixels) {
        const Tensor patches = trunk(pixels);
        const Tensor pooled = pool(patches);
        return ImageOutput{mapOf(patches, design.mapSide), pooled, pooled};
    };
}

/// Each square of `merged` patches a side becomes one token.
ImageNetwork buildSmolVlm(const Weights& weights, const ImageTowerDesign& design, std::int64_t merged,
                          const Compute& compute) {
    const auto trunk = sigLipTrunk(weights, design, compute);
    const Dense connect(weights, {smolVlmConnector}, compute);
    const std::int64_t side = design.mapSide / merged;
    return [=](const Tensor& pixels) {
        const Tensor squares = trunk(pixels).unflatten(1, {side, merged, side, merged}).transpose(2, 3);
        return ImageOutput{mapOf(connect.plain(squares.flatten(3).flatten(1, 2)), side)};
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

ImageTowerDesign towerDesign(const Json& own, const std::string& model, std::int64_t side) {
    if (own.at("image_size") != side) {
        throw InputError(
            fmt::format("{} takes pictures of {} pixels a side, but its image processor makes {}", model,
                        toJsonText(own.at("image_size")), side));
    }
    const std::int64_t patch = checkedSize(own.at("patch_size"), model, "patch_size");
    return {towerShape(own, model), patch, side / patch};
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

Architecture sigLipImageTower(const Json& config, const std::string& model, std::int64_t side) {
    return imageTower(config, model, side, buildSigLip);
}

Architecture clipImageTower(const Json& config, const std::string& model, std::int64_t side) {
    return imageTower(config, model, side, buildClip);
}

Architecture smolVlmImageTower(const Json& config, const std::string& model, std::int64_t side) {
    Json own{
        {"hidden_size", 1152}, {"num_attention_heads", 16}, {"patch_size", 32}}; // where it is not SigLIP's
    own.update(config.at("vision_config"));
    const ImageTowerDesign design =
        towerDesign(towerConfig({{"model_type", "siglip"}, {"vision_config", own}}, "vision"), model, side);
    const std::int64_t merged = checkedSize(config.value("scale_factor", Json(2)), model, "scale_factor");
    return {.family = config.at("model_type"),
            .width = checkedSize(config.at("text_config").at("hidden_size"), model, "hidden_size"),
            .mapSide = design.mapSide / merged,
            .build = [=](const Weights& weights,
                         const Compute& compute) { return buildSmolVlm(weights, design, merged, compute); },
            .trunk = "model"};
}

} // namespace crosscap::pretrained
