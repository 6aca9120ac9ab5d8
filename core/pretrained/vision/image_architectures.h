#pragma once

#include "pretrained/vision/image_model.h"
#include "pretrained/vision/preprocessing.h"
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

/// By the vision_config of a Florence-2.
Architecture daVit(const Json& config, const std::string& model, std::int64_t side);

/// [images, patches, width] as a feature map.
inline Tensor mapOf(const Tensor& patches, std::int64_t mapSide) {
    return patches.unflatten(1, {mapSide, mapSide}).permute({0, 3, 1, 2});
}

/// The cells of all `maps` in order, as RaggedRegions gives them. The first of them make up so many rows.
inline Tensor markedRows(const Tensor& maps, std::int64_t rows, std::int64_t rowLength) {
    const Tensor regions =
        at::constant_pad_nd(maps.permute({0, 2, 3, 1}).flatten(0, 2).to(at::kCPU, at::kFloat), {0, 1});
    regions.select(1, -1).slice(0, rowLength - 1, rows * rowLength, rowLength).fill_(1);
    return regions;
}

} // namespace crosscap::pretrained
