#include "pretrained/vision/preprocessing.h"

#include <algorithm>
#include <cmath>

namespace crosscap::pretrained {
namespace {

/// Of a panorama only the middle is used, and enlarging all of a thin strip could take gigabytes.
constexpr std::int64_t greatestAspect = 32;

Tensor centralPart(const Tensor& pixels, std::int64_t dimension, std::int64_t length, bool roundToEven) {
    const double margin = static_cast<double>(pixels.size(dimension) - length) / 2;
    return pixels.narrow(dimension, static_cast<std::int64_t>(roundToEven ? std::nearbyint(margin) : margin),
                         length);
}

Tensor modelCrop(Tensor pixels, const Preprocessing& how) {
    if (how.longSideFirst > 0) {
        pixels = withLongSide(pixels, how);
    }
    std::int64_t height = how.resizeTo;
    std::int64_t width = how.resizeTo;
    if (how.keepAspect) {
        const std::int64_t shortSide = std::min(pixels.size(2), pixels.size(3));
        for (const std::int64_t dimension : {2, 3}) {
            const std::int64_t kept = std::min(pixels.size(dimension), greatestAspect * shortSide);
            pixels = centralPart(pixels, dimension, kept, false);
        }
        height = how.resizeTo * pixels.size(2) / shortSide;
        width = how.resizeTo * pixels.size(3) / shortSide;
    }
    pixels = resized(pixels, height, width, how.resampling);
    return centralPart(centralPart(pixels, 2, how.side, how.roundCropToEven), 3, how.side,
                       how.roundCropToEven);
}

} // namespace

Tensor pixelsOf(const Image& image) {
    return at::from_blob(const_cast<std::uint8_t*>(image.pixels.data()), {1, image.height, image.width, 3},
                         at::kByte)
        .permute({0, 3, 1, 2});
}

Tensor resized(const Tensor& pixels, std::int64_t height, std::int64_t width, Resampling resampling) {
    const Tensor source = pixels.contiguous(at::MemoryFormat::ChannelsLast);
    const std::array size{height, width};
    if (resampling == Resampling::Lanczos) {
#if __has_include(<ATen/ops/_upsample_lanczos2d_aa.h>)
        return at::_upsample_lanczos2d_aa(source, at::IntArrayRef(size), false);
#else
        throw std::runtime_error(
            "this model resizes by Lanczos's filter, which needs LibTorch 2.12 or later");
#endif
    }
    return resampling == Resampling::Bicubic
               ? at::_upsample_bicubic2d_aa(source, at::IntArrayRef(size), false)
               : at::_upsample_bilinear2d_aa(source, at::IntArrayRef(size), false);
}

Tensor withLongSide(const Tensor& pixels, const Preprocessing& how) {
    const double aspect = static_cast<double>(pixels.size(3)) / static_cast<double>(pixels.size(2));
    const auto longSide = static_cast<double>(how.longSideFirst);
    const auto shortSide = static_cast<std::int64_t>(aspect >= 1 ? longSide / aspect : longSide * aspect);
    const std::int64_t even = std::max<std::int64_t>(shortSide + shortSide % 2, 1);
    return aspect >= 1 ? resized(pixels, even, how.longSideFirst, how.resampling)
                       : resized(pixels, how.longSideFirst, even, how.resampling);
}

Tensor normalized(const Tensor& pixels, const Preprocessing& how) {
    // Broadcasting over three channels is several times slower than this table.
    std::array<std::array<float, 256>, 3> levels{};
    for (std::size_t channel = 0; channel < 3; ++channel) {
        for (std::size_t level = 0; level < 256; ++level) {
            levels[channel][level] =
                (static_cast<float>(level) / 255 - how.mean[channel]) / how.deviation[channel];
        }
    }
    const Tensor bytes = pixels.permute({0, 2, 3, 1}).contiguous();
    const Tensor input = at::empty(bytes.sizes(), at::kFloat);
    const std::uint8_t* from = bytes.data_ptr<std::uint8_t>();
    auto* to = input.data_ptr<float>();
    for (std::int64_t left = bytes.numel() / 3; left > 0; --left) {
        for (const auto& channel : levels) {
            *to++ = channel[*from++];
        }
    }
    return input.permute({0, 3, 1, 2});
}

Tensor preprocess(const Image& image, const Preprocessing& preprocessing, ImageView view) {
    const std::int64_t side = preprocessing.side;
    const Tensor picture = pixelsOf(image);
    return normalized(view == ImageView::Whole ? resized(picture, side, side, preprocessing.resampling)
                                               : modelCrop(picture, preprocessing),
                      preprocessing);
}

} // namespace crosscap::pretrained
