#pragma once

#include "pretrained/weights.h"
#include "tensors/int8_matrix.h"

namespace crosscap::pretrained {

/// A convolution with "same" padding, and the batch norm after it folded into its weights. On a CPU it runs
/// in oneDNN, on weights that were laid out once, with the sum and the ReLU after it in the same pass.
class Convolution {
public:
    /// `inputSide` is that of the maps that it will be given, for which the layout is chosen.
    Convolution(const Weights& weights, const std::string& name, const std::string& norm, std::int64_t stride,
                std::int64_t inputSide, const Compute& compute);

    std::int64_t outputSide() const { return outputSide_; }

    /// Maps are [images, channels, side, side], channels last.
    Tensor plain(const Tensor& input) const { return run(input, false); }
    Tensor rectified(const Tensor& input) const { return run(input, true); }
    /// relu(convolution + shortcut). May overwrite `shortcut`.
    Tensor addedAndRectified(const Tensor& input, const Tensor& shortcut) const;

private:
    Tensor run(const Tensor& input, bool rectify) const;

    bool fused_;
    std::vector<std::int64_t> stride_;
    std::vector<std::int64_t> padding_;
    std::int64_t outputSide_;
    Tensor weight_;
    Tensor bias_;
};

enum class Activation { None, Gelu, TanhGelu, QuickGelu };

/// A linear layer, likewise. It takes any floating type and gives the compute type, or fp32 from int8.
class Dense {
public:
    Dense(const Tensor& weight, const Tensor& bias, const Compute& compute);
    /// The named layers side by side, each output scaled by `scale` if that is given.
    Dense(const Weights& weights, const std::vector<std::string>& names, const Compute& compute,
          const Tensor& scale = {});

    Tensor plain(const Tensor& input) const { return activated(input, Activation::None); }
    Tensor activated(const Tensor& input, Activation activation) const;
    /// In fp32, as `residual` is.
    Tensor addedTo(const Tensor& residual, const Tensor& input) const;
    at::ScalarType type() const { return type_; }
    bool isInt8() const { return rounded_ != nullptr; }

private:
    bool fused_;
    at::ScalarType type_;
    std::shared_ptr<const Int8Matrix> rounded_; ///< in place of `weight_`
    Tensor weight_;                             ///< as it is stored, if it is borrowed
    Tensor bias_;
};

/// Always in fp32.
class Norm {
public:
    Norm(const Weights& weights, const std::string& name, double epsilon, const Compute& compute);

    Tensor operator()(const Tensor& input) const;

private:
    Tensor weight_;
    Tensor bias_;
    double epsilon_;
};

/// Rotary positions: each [tokens, head width / 2].
struct Turns {
    Tensor cosines;
    Tensor sines;
};

/// One layer of an encoder. States are fp32 [sequences, tokens, width], with no padding.
struct TransformerLayer {
    std::int64_t heads = 1;
    bool normFirst = false;
    Dense queryKeyValue;
    Dense attentionOutput;
    Norm attentionNorm;
    Dense expand;
    Dense contract;
    Norm feedForwardNorm;
    Activation activation = Activation::Gelu;
    bool causal = false;

    /// Gives the tokens from `firstToken` on, which counts from the end if it is negative.
    Tensor operator()(const Tensor& states, std::int64_t firstToken = 0, const Turns& turns = {}) const;

    /// The attention without its norm and its output layer. `turns` are for a single sequence.
    Tensor attended(const Tensor& input, const Turns& turns = {}) const;
    /// All that follows the attention's residual sum.
    Tensor fedForward(const Tensor& states) const;
};

/// What config.json says of such layers.
struct TransformerShape {
    std::int64_t width = 0;
    std::int64_t layers = 0;
    std::int64_t heads = 0;
    double epsilon = 0;
    Activation activation = Activation::Gelu;
};

TransformerShape transformerShape(const Json& config, const std::string& model, double usualEpsilon);

/// Throws InputError for a name of transformers' that is not implemented.
Activation activationNamed(const std::string& name, const std::string& model);

/// [images, 3, side, side] to [images, patches, 3 * patch * patch], in row order.
Tensor patchesOf(const Tensor& pixels, std::int64_t patch);

} // namespace crosscap::pretrained
