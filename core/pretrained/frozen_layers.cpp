#include "pretrained/frozen_layers.h"

#include "tensors/decoder_operators.h"
#include "tensors/one_dnn.h"
#include "tensors/tuned.h"

namespace crosscap::pretrained {
namespace {

constexpr double batchNormEpsilon = 1e-5;
/// Hints for the layout of weights; other sizes work too.
constexpr std::int64_t usualImages = 1;
constexpr std::int64_t usualTokens = 1024;

bool canFuse(const Compute& compute) {
    return compute.device.is_cpu() && !compute.borrowsWeights && at::hasMKLDNN() &&
           at::globalContext().userEnabledMkldnn() &&
           (compute.type == at::kFloat || callOneDnn("mkldnn::_is_mkldnn_bf16_supported", "", {}).toBool());
}

const std::vector<std::int64_t> noDilation{1, 1};

const char* geluForm(Activation activation) {
    return activation == Activation::TanhGelu ? "tanh" : "none";
}

Tensor afterActivation(const Tensor& values, Activation activation) {
    if (activation == Activation::None) {
        return values;
    }
    return activation == Activation::QuickGelu ? values * at::sigmoid(1.702 * values)
                                               : at::gelu(values, geluForm(activation));
}

Tensor joinedParameter(const Weights& weights, const std::vector<std::string>& names, bool bias,
                       const Tensor& scale) {
    std::vector<Tensor> parts;
    for (const std::string& name : names) {
        const Tensor weight = weights.stored(name + ".weight");
        parts.push_back(!bias                         ? weight
                        : weights.has(name + ".bias") ? weights[name + ".bias"]
                                                      : at::zeros({weight.size(0)}));
    }
    const Tensor all = parts.size() == 1 ? parts.front() : at::cat(parts);
    return scale.defined() ? all * (bias ? scale : scale.unsqueeze(1)) : all;
}

} // namespace

Convolution::Convolution(const Weights& weights, const std::string& name, const std::string& norm,
                         std::int64_t stride, std::int64_t inputSide, const Compute& compute)
    : fused_(canFuse(compute)), stride_{stride, stride}, outputSide_((inputSide + stride - 1) / stride) {
    const Tensor scale =
        weights[norm + ".weight"] / (weights[norm + ".running_var"] + batchNormEpsilon).sqrt();
    const Tensor kernel = weights[name + ".weight"] * scale.view({-1, 1, 1, 1});
    padding_ = {kernel.size(2) / 2, kernel.size(3) / 2};
    weight_ = kernel.to(compute.device, compute.type).contiguous(at::MemoryFormat::ChannelsLast);
    bias_ =
        (weights[norm + ".bias"] - weights[norm + ".running_mean"] * scale).to(compute.device, compute.type);
    if (fused_) {
        const std::vector<std::int64_t> input{usualImages, kernel.size(1), inputSide, inputSide};
        weight_ = callOneDnn("mkldnn::_reorder_convolution_weight", "",
                             {weight_, padding_, stride_, noDilation, 1, input})
                      .toTensor();
    }
}

Tensor Convolution::run(const Tensor& input, bool rectify) const {
    if (fused_) {
        return callOneDnn("mkldnn::_convolution_pointwise", "",
                          {input, weight_, bias_, padding_, stride_, noDilation, 1, rectify ? "relu" : "none",
                           noScalars(), ""})
            .toTensor();
    }
    Tensor output = at::conv2d(input, weight_, bias_, at::IntArrayRef(stride_), at::IntArrayRef(padding_));
    return rectify ? output.relu_() : output;
}

Tensor Convolution::addedAndRectified(const Tensor& input, const Tensor& shortcut) const {
    if (fused_) {
        return callOneDnn("mkldnn::_convolution_pointwise_", "binary",
                          {shortcut, input, weight_, bias_, padding_, stride_, noDilation, 1, "add", 1.0,
                           "relu", noScalars(), ""})
            .toTensor();
    }
    return plain(input).add_(shortcut).relu_();
}

Dense::Dense(const Tensor& weight, const Tensor& bias, const Compute& compute)
    : fused_(canFuse(compute)), type_(compute.type),
      bias_(bias.to(compute.device, compute.int8 ? at::kFloat : compute.type)) {
    TORCH_CHECK(weight.dim() == 2 && bias.dim() == 1 && bias.size(0) == weight.size(0), "weights of shape ",
                weight.sizes(), " have a bias of shape ", bias.sizes());
    if (compute.int8) {
        rounded_ = std::make_shared<Int8Matrix>(weight);
        return;
    }
    weight_ =
        compute.borrowsWeights ? weight : weight.to(compute.device, compute.type, false, true).contiguous();
    if (fused_) {
        weight_ = callOneDnn("mkldnn::_reorder_linear_weight", "", {weight_, usualTokens}).toTensor();
    }
}

Dense::Dense(const Weights& weights, const std::vector<std::string>& names, const Compute& compute,
             const Tensor& scale)
    : Dense(joinedParameter(weights, names, false, scale), joinedParameter(weights, names, true, scale),
            compute) {}

Tensor Dense::activated(const Tensor& input, Activation activation) const {
    const bool gelu = activation == Activation::Gelu || activation == Activation::TanhGelu;
    if (rounded_) { // the two forms of GELU differ by less than int8 rounds
        return afterActivation(rounded_->linear(input, bias_, gelu), gelu ? Activation::None : activation);
    }
    TORCH_CHECK(input.size(-1) == weight_.size(1), "a layer for ", weight_.size(1), " values gets ",
                input.size(-1));
    const Tensor rows = input.to(type_).contiguous();
    if (!fused_) {
        return afterActivation(at::linear(rows, weight_.to(rows.options()), bias_), activation);
    }
    const Tensor output = callOneDnn("mkldnn::_linear_pointwise", "",
                                     {rows, weight_, bias_, gelu ? "gelu" : "none", noScalars(),
                                      gelu ? geluForm(activation) : ""})
                              .toTensor();
    return afterActivation(output, gelu ? Activation::None : activation);
}

Tensor Dense::addedTo(const Tensor& residual, const Tensor& input) const {
    return rounded_ ? rounded_->linear(input, bias_, false, residual)
                    : plain(input).to(at::kFloat).add_(residual);
}

Norm::Norm(const Weights& weights, const std::string& name, double epsilon, const Compute& compute)
    : weight_(weights[name + ".weight"].to(compute.device)),
      bias_(weights[name + ".bias"].to(compute.device)), epsilon_(epsilon) {}

Tensor Norm::operator()(const Tensor& input) const {
    return at::layer_norm(input, weight_.sizes(), weight_, bias_, epsilon_);
}

Tensor TransformerLayer::attended(const Tensor& input, const Turns& turns) const {
    Tensor projected = queryKeyValue.plain(input);
    if (turns.cosines.defined()) {
        projected =
            withTurnedHeads(projected.squeeze(0).to(at::kFloat), 2 * heads, turns.cosines, turns.sines)
                .unsqueeze(0);
    }
    if (queryKeyValue.isInt8() && !causal) {
        return tuned::attentionInShorts(projected, heads);
    }
    // [3, sequences, heads, tokens, head width]
    const Tensor parts =
        projected.to(queryKeyValue.type()).unflatten(2, {3, heads, -1}).permute({2, 0, 3, 1, 4});
    return at::scaled_dot_product_attention(parts[0], parts[1], parts[2], {}, 0, causal)
        .transpose(1, 2)
        .flatten(2);
}

Tensor TransformerLayer::fedForward(const Tensor& states) const {
    const auto ofRows = [this](const Tensor& rows) {
        const Tensor normed = normFirst ? feedForwardNorm(rows) : attentionNorm(rows);
        const Tensor sum = contract.addedTo(normFirst ? rows : normed, expand.activated(normed, activation));
        return normFirst ? sum : feedForwardNorm(sum);
    };
    return expand.isInt8() ? inCachedParts(states.flatten(0, -2), ofRows).view_as(states) : ofRows(states);
}

Tensor TransformerLayer::operator()(const Tensor& states, std::int64_t firstToken, const Turns& turns) const {
    const Tensor mixed = attended(normFirst ? attentionNorm(states) : states, turns).slice(1, firstToken);
    return fedForward(attentionOutput.addedTo(states.slice(1, firstToken), mixed));
}

TransformerShape transformerShape(const Json& config, const std::string& model, double usualEpsilon) {
    requireSetting(config, model, "hidden_act", "gelu");
    const auto size = [&](const char* key) { return checkedSize(config.at(key), model, key); };
    return {size("hidden_size"), size("num_hidden_layers"), size("num_attention_heads"),
            config.value("layer_norm_eps", usualEpsilon)};
}

Activation activationNamed(const std::string& name, const std::string& model) {
    static const std::map<std::string, Activation> known{{"gelu", Activation::Gelu},
                                                         {"gelu_pytorch_tanh", Activation::TanhGelu},
                                                         {"quick_gelu", Activation::QuickGelu}};
    if (!known.contains(name)) {
        throw InputError(model + " has hidden_act = " + name + ", which is not supported");
    }
    return known.at(name);
}

Tensor patchesOf(const Tensor& pixels, std::int64_t patch) {
    return pixels.unfold(2, patch, patch)
        .unfold(3, patch, patch)
        .permute({0, 2, 3, 1, 4, 5})
        .flatten(3)
        .flatten(1, 2);
}

} // namespace crosscap::pretrained
