#pragma once

#include "data/image.h"
#include "pretrained/encoder_choices.h"
#include "support/job.h"
#include "tensors/compute.h"

#include <array>
#include <functional>

namespace crosscap::pretrained {

enum class Resampling { Bilinear, Bicubic, Lanczos };

/// How a picture becomes a network's square input.
struct Preprocessing {
    std::int64_t side = 224;
    std::int64_t resizeTo = 224; ///< before the central square of `side` is cut out
    bool keepAspect = false;     ///< whether that is the short side, or both sides
    Resampling resampling = Resampling::Bilinear;
    bool roundCropToEven = false; ///< an odd margin is halved as timm does it, not as transformers does
    std::array<float, 3> mean{0, 0, 0};
    std::array<float, 3> deviation{1, 1, 1};
    std::int64_t longSideFirst = 0; ///< if above 0, the picture is first resized to this long side
};

/// On the device.
struct ImageOutput {
    Tensor map;    ///< [images, width, mapSide, mapSide]
    Tensor pooled; ///< [images, width]; undefined where it is the mean of the map
    Tensor joint;  ///< [images, jointWidth], not yet of length 1; undefined for a model without a text tower
};

/// Takes fp32 [images, 3, side, side] on the CPU.
using ImageNetwork = std::function<ImageOutput(const Tensor& pixels)>;

/// Of a model whose pictures have different numbers of regions, which lie in rows.
struct RaggedRegions {
    std::string description; ///< of its settings
    /// [regions, width + 1] in fp32 on the CPU. The last value is 1 at the end of a row, and else 0.
    std::function<Tensor(const Image&, const ImageNetwork&)> read;
};

struct VlmFamily;

/// An image encoder before its weights are read, which cached features never need.
struct ImageModel {
    std::string family;
    std::vector<fs::path> files; ///< all that decides its output; none if it is built in
    std::int64_t width = 0;
    std::int64_t mapSide = 0;
    Preprocessing preprocessing;
    std::function<ImageNetwork(const Compute&)> load;
    std::int64_t jointWidth = 0;
    /// The preprocessing's settings, if they came from processor_config.json. That is not among `files`,
    /// whose digest stored runs have.
    std::string nestedProcessor;
    RaggedRegions ragged; ///< if it can read, `width` counts its last value and `mapSide` is 0
    const VlmFamily* captioner = nullptr;
};

/// By any value of `encoder.image`. A relative folder may also lie in `workspaceFolder`. `tiles` is the most
/// that a captioner cuts a picture into.
ImageModel openImageModel(const std::string& name, const fs::path& workspaceFolder, const Job& job,
                          std::int64_t tiles = 1);

ImageModel builtinPatches();

/// fp32 [1, 3, side, side], channels last.
Tensor preprocess(const Image& image, const Preprocessing& preprocessing, ImageView view);

} // namespace crosscap::pretrained
