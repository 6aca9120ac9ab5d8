#pragma once

#include "pretrained/vision/image_model.h"
#include "support/json.h"

// The steps from a picture to a network's input, and the settings of transformers' image processors.
namespace crosscap::pretrained {

using Channels = std::array<float, 3>;
inline constexpr Channels clipMean{0.48145466F, 0.4578275F, 0.40821073F};
inline constexpr Channels clipDeviation{0.26862954F, 0.26130258F, 0.27577711F};
inline constexpr Channels halves{0.5F, 0.5F, 0.5F};

/// The filter, the mean and the deviation that `processor` gives, or else those of `usual`.
Preprocessing pixelLevels(const Json& processor, const std::string& model, const Preprocessing& usual);

/// As the image processor that transformers pairs with each family reads `processor`, with its defaults.
Preprocessing transformersPreprocessing(const Json& processor, const std::string& family,
                                        const std::string& model);

/// [1, 3, height, width] bytes, which are the image's own.
Tensor pixelsOf(const Image& image);

/// Antialiased and in 8 bits, as torchvision and Pillow resize.
Tensor resized(const Tensor& pixels, std::int64_t height, std::int64_t width, Resampling resampling);

/// To Preprocessing::longSideFirst. The short side is rounded as SmolVLM's processor rounds it: down, and
/// then up to an even number.
Tensor withLongSide(const Tensor& pixels, const Preprocessing& how);

/// [images, 3, height, width] bytes in fp32, channels last.
Tensor normalized(const Tensor& pixels, const Preprocessing& how);

} // namespace crosscap::pretrained
