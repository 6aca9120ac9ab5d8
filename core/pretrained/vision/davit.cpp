// Ding et al., "DaViT: Dual Attention Vision Transformers", ECCV 2022. States are fp32 [images, height,
// width, channels].
#include "pretrained/frozen_layers.h"
#include "pretrained/vision/image_architectures.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap::pretrained {
namespace {

constexpr double daVitEpsilon = 1e-5;

struct StageDesign {
    std::int64_t blocks = 0;
    std::int64_t stride = 0;
    std::int64_t padding = 0;
    bool normFirst = false;
    std::int64_t heads = 0;
    std::int64_t groups = 0;
    std::int64_t window = 0;
};

/// Adds to each channel a 3 x 3 convolution of itself.
class LocalMix {
public:
    LocalMix(const Weights& weights, const std::string& name, const Compute& compute)
        : kernel_(weights[name + ".weight"].to(compute.device)),
          bias_(weights[name + ".bias"].to(compute.device)) {
        kernel_.select(3, 1).select(2, 1).add_(1);
    }

    Tensor operator()(const Tensor& states) const {
        return at::conv2d(states.permute({0, 3, 1, 2}), kernel_, bias_, 1, 1, 1, kernel_.size(0))
            .permute({0, 2, 3, 1})
            .contiguous();
    }

private:
    Tensor kernel_;
    Tensor bias_;
};

/// Attention within windows or, with a `window` of 0, between the channels of a group.
class HalfBlock {
public:
    HalfBlock(const Weights& weights, const std::string& name, std::int64_t heads, std::int64_t window,
              const Compute& compute)
        : window_(window), beforeAttention_(weights, name + ".conv1", compute),
          beforeFeedForward_(weights, name + ".conv2", compute),
          layer_{heads,
                 true,
                 Dense(weights, {name + (window > 0 ? ".window_attn.qkv" : ".channel_attn.qkv")}, compute),
                 Dense(weights, {name + (window > 0 ? ".window_attn.proj" : ".channel_attn.proj")}, compute),
                 Norm(weights, name + ".norm1", daVitEpsilon, compute),
                 Dense(weights, {name + ".ffn.fc1"}, compute),
                 Dense(weights, {name + ".ffn.fc2"}, compute),
                 Norm(weights, name + ".norm2", daVitEpsilon, compute)} {}

    Tensor operator()(const Tensor& input) const {
        const Tensor states = beforeAttention_(input);
        const Tensor normed = layer_.attentionNorm(states);
        const Tensor mixed = window_ > 0 ? withinWindows(normed) : betweenChannels(normed);
        return layer_.fedForward(beforeFeedForward_(layer_.attentionOutput.addedTo(states, mixed)));
    }

private:
    /// Windows that reach past the edge are filled with zeros, which are attended to.
    Tensor withinWindows(const Tensor& states) const {
        const std::int64_t below = (window_ - states.size(1) % window_) % window_;
        const std::int64_t right = (window_ - states.size(2) % window_) % window_;
        const Tensor padded =
            below + right > 0 ? at::constant_pad_nd(states, {0, 0, 0, right, 0, below}) : states;
        const Tensor windows = padded.unflatten(2, {-1, window_}).unflatten(1, {-1, window_}).transpose(2, 3);
        const Tensor mixed = layer_.attended(windows.reshape({-1, window_ * window_, states.size(3)}));
        return mixed.reshape(windows.sizes())
            .transpose(2, 3)
            .reshape(padded.sizes())
            .slice(1, 0, states.size(1))
            .slice(2, 0, states.size(2));
    }

    Tensor betweenChannels(const Tensor& states) const {
        const Tensor projected = layer_.queryKeyValue.plain(states).flatten(1, 2);
        const double scale =
            1 / std::sqrt(static_cast<double>(projected.size(1))); // by the tokens, not the width
        const std::vector<Tensor> images = mapped(projected.unbind(), [&](const Tensor& tokens) {
            const Tensor parts = tokens.unflatten(1, {3, layer_.heads, -1})
                                     .permute({1, 2, 0, 3}); // [3, groups, tokens, channels]
            const Tensor weights = (parts[0].mT().bmm(parts[1]).to(at::kFloat) * scale).softmax(2);
            return parts[2].bmm(weights.to(tokens.dtype()).mT()).transpose(0, 1);
        });
        return at::stack(images).reshape(states.sizes());
    }

    std::int64_t window_;
    LocalMix beforeAttention_;
    LocalMix beforeFeedForward_;
    TransformerLayer layer_;
};

class DaVitStage {
public:
    DaVitStage(const Weights& weights, std::size_t index, const StageDesign& design, const Compute& compute)
        : design_(design), kernel_(weights[fmt::format("vision_tower.convs.{}.conv.weight", index)]
                                       .to(compute.device, compute.type)
                                       .contiguous(at::MemoryFormat::ChannelsLast)),
          bias_(weights[fmt::format("vision_tower.convs.{}.conv.bias", index)].to(compute.device,
                                                                                  compute.type)),
          norm_(weights, fmt::format("vision_tower.convs.{}.norm", index), daVitEpsilon, compute) {
        for (std::int64_t block = 0; block < design.blocks; ++block) {
            const std::string name = fmt::format("vision_tower.blocks.{}.{}.", index, block);
            halves_.emplace_back(weights, name + "spatial_block", design.heads, design.window, compute);
            halves_.emplace_back(weights, name + "channel_block", design.groups, 0, compute);
        }
    }

    Tensor operator()(const Tensor& input) const {
        const Tensor map =
            (design_.normFirst ? norm_(input) : input).to(kernel_.options()).permute({0, 3, 1, 2});
        Tensor states = at::conv2d(map, kernel_, bias_, design_.stride, design_.padding)
                            .permute({0, 2, 3, 1})
                            .to(at::kFloat);
        states = design_.normFirst ? states : norm_(states);
        for (const HalfBlock& half : halves_) {
            states = half(states);
        }
        return states;
    }

private:
    StageDesign design_;
    Tensor kernel_;
    Tensor bias_;
    Norm norm_;
    std::vector<HalfBlock> halves_;
};

} // namespace

Architecture daVit(const Json& config, const std::string& model, std::int64_t side) {
    Json own{{"depths", {1, 1, 9, 1}},
             {"patch_size", {7, 3, 3, 3}},
             {"patch_stride", {4, 2, 2, 2}},
             {"patch_padding", {3, 1, 1, 1}},
             {"patch_prenorm", {false, true, true, true}},
             {"embed_dim", {128, 256, 512, 1024}},
             {"num_heads", {4, 8, 16, 32}},
             {"num_groups", {4, 8, 16, 32}},
             {"window_size", 12}};
    own.update(config);
    requireSetting(own, model, "activation_function", "gelu");
    Architecture architecture{.family = "davit", .mapSide = side};
    std::vector<StageDesign> designs;
    for (std::size_t stage = 0; stage < own.at("depths").size(); ++stage) {
        const auto size = [&](const char* key) { return checkedSize(own.at(key).at(stage), model, key); };
        const StageDesign& design = designs.emplace_back(
            StageDesign{size("depths"), size("patch_stride"), own.at("patch_padding").at(stage),
                        own.at("patch_prenorm").at(stage), size("num_heads"), size("num_groups"),
                        checkedSize(own.at("window_size"), model, "window_size")});
        architecture.mapSide =
            (architecture.mapSide + 2 * design.padding - size("patch_size")) / design.stride + 1;
        architecture.width = size("embed_dim");
    }
    architecture.build = [designs](const Weights& weights, const Compute& compute) -> ImageNetwork {
        const std::vector<DaVitStage> stages = mapped(firstIndices(designs.size()), [&](std::size_t stage) {
            return DaVitStage(weights, stage, designs[stage], compute);
        });
        return [stages, device = compute.device](const Tensor& pixels) {
            Tensor states = pixels.to(device).permute({0, 2, 3, 1});
            for (const DaVitStage& stage : stages) {
                states = stage(states);
            }
            return ImageOutput{states.permute({0, 3, 1, 2})};
        };
    };
    return architecture;
}

} // namespace crosscap::pretrained
