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
};

/// By any value of `encoder.image`. A relative folder may also lie in `workspaceFolder`.
ImageModel openImageModel(const std::string& name, const fs::path& workspaceFolder, const Job& job);

ImageModel builtinPatches();

/// fp32 [1, 3, side, side], channels last.
Tensor preprocess(const Image& image, const Preprocessing& preprocessing, ImageView view);

} // namespace crosscap::pretrained
