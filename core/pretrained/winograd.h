#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace crosscap::pretrained {

/// A 3 x 3 convolution of stride 1 and "same" padding in fp32, by Winograd's F(4 x 4, 3 x 3): a quarter of
/// the direct method's products. Lavin and Gray, "Fast Algorithms for Convolutional Neural Networks", CVPR
/// 2016.
class WinogradConvolution {
public:
    /// Whether it can run on this processor, and is the faster way for maps of this side.
    static bool suits(std::size_t inputs, std::size_t outputs, std::size_t side);

    /// `kernel` is [outputs, inputs, 3, 3].
    WinogradConvolution(std::span<const float> kernel, std::span<const float> bias);

    /// Adds the convolution of `input` to `output`, and then rectifies that if asked to. Both are one map of
    /// [side, side, channels]. Runs on the calling thread.
    void addTo(float* output, const float* input, std::size_t side, bool rectify) const;

private:
    std::size_t inputs_;
    std::vector<float> bias_;
    std::vector<float>
        weights_; ///< transformed: [36, outputs / 16, inputs, 16], the order in which they are read
};

} // namespace crosscap::pretrained
