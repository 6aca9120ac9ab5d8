#pragma once

#include "pretrained/vision/image_model.h"
#include "pretrained/weights.h"

namespace crosscap::pretrained {

/// What an architecture makes of a config.json.
struct Architecture {
    std::string family;
    std::int64_t width = 0;
    std::int64_t mapSide = 0;
    std::function<ImageNetwork(const Weights&, const Compute&)> build;
    std::int64_t jointWidth = 0;
    std::string trunk = family; ///< the first part of its weights' names, in a file with more than the trunk
};

/// In the layout of transformers or of timm. `side` is that of its input.
Architecture resNet(const Json& config, const std::string& model, std::int64_t side);

/// ViT or DINOv2. The feature map is the patch tokens of the last layer.
Architecture visionTransformer(const Json& config, const std::string& model, std::int64_t side);

Architecture sigLipImageTower(const Json& config, const std::string& model, std::int64_t side);
Architecture clipImageTower(const Json& config, const std::string& model, std::int64_t side);

/// With its connector, so the feature map is the tokens that its language model reads.
Architecture smolVlmImageTower(const Json& config, const std::string& model, std::int64_t side);
/// The name of that connector's weight, in the trunk.
inline constexpr const char* smolVlmConnector = "connector.modality_projection.proj";

/// [images, patches, width] as a feature map.
inline Tensor mapOf(const Tensor& patches, std::int64_t mapSide) {
    return patches.unflatten(1, {mapSide, mapSide}).permute({0, 3, 1, 2});
}

} // namespace crosscap::pretrained
