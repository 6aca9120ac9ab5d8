// He et al., "Deep Residual Learning for Image Recognition", CVPR 2016.
#include "pretrained/frozen_layers.h"
#include "pretrained/vision/image_architectures.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

/// The names of a convolution and of its batch norm.
using Names = std::pair<std::string, std::string>;

/// How a file names its layers, and where the strides are. The rest is read off the weights.
struct Layout {
    bool timm = false;
    int stages = 4;
    bool strideInFirstStage = false;
    bool strideInFirstLayer = false; ///< of a bottleneck, as in the paper; later models put it in the second

    static Names under(const std::string& module) {
        return {module + ".convolution", module + ".normalization"};
    }

    std::string block(int stage, int index) const {
        return timm ? fmt::format("layer{}.{}", stage + 1, index)
                    : fmt::format("encoder.stages.{}.layers.{}", stage, index);
    }
    Names stem() const { return timm ? Names{"conv1", "bn1"} : under("embedder.embedder"); }
    Names layer(const std::string& block, int index) const {
        return timm ? Names{fmt::format("{}.conv{}", block, index + 1),
                            fmt::format("{}.bn{}", block, index + 1)}
                    : under(fmt::format("{}.layer.{}", block, index));
    }
    Names shortcut(const std::string& block) const {
        return timm ? Names{block + ".downsample.0", block + ".downsample.1"} : under(block + ".shortcut");
    }
};

struct Block {
    std::vector<Convolution> layers;
    std::optional<Convolution> shortcut;

    Tensor operator()(const Tensor& input) const {
        Tensor inner = input;
        for (std::size_t index = 0; index + 1 < layers.size(); ++index) {
            inner = layers[index].rectified(inner);
        }
        return layers.back().addedAndRectified(inner, shortcut ? shortcut->plain(input) : input);
    }
};

std::int64_t halved(std::int64_t side) {
    return (side + 1) / 2;
}

Block readBlock(const Weights& weights, const Layout& layout, const std::string& name, std::int64_t stride,
                std::int64_t side, const Compute& compute) {
    const auto present = [&](const Names& names) { return weights.has(names.first + ".weight"); };
    Block block;
    if (const Names names = layout.shortcut(name); present(names)) {
        block.shortcut.emplace(weights, names.first, names.second, stride, side, compute);
    }
    const bool bottleneck = present(layout.layer(name, 2));
    const int strided = bottleneck && !layout.strideInFirstLayer ? 1 : 0;
    for (int index = 0; index < (bottleneck ? 3 : 2); ++index) {
        const Names names = layout.layer(name, index);
        block.layers.emplace_back(weights, names.first, names.second, index == strided ? stride : 1, side,
                                  compute);
        side = block.layers.back().outputSide();
    }
    return block;
}

ImageNetwork buildResNet(const Weights& weights, const Layout& layout, std::int64_t side,
                         const Compute& compute) {
    const Convolution stem(weights, layout.stem().first, layout.stem().second, 2, side, compute);
    side = halved(stem.outputSide());
    std::vector<Block> blocks;
    for (int stage = 0; stage < layout.stages; ++stage) {
        for (int index = 0;
             index == 0 || weights.has(layout.layer(layout.block(stage, index), 0).first + ".weight");
             ++index) {
            const std::int64_t stride = index == 0 && (stage > 0 || layout.strideInFirstStage) ? 2 : 1;
            blocks.push_back(readBlock(weights, layout, layout.block(stage, index), stride, side, compute));
            side = blocks.back().layers.back().outputSide();
        }
    }
    return [stem, blocks, compute](const Tensor& pixels) {
        const Tensor input =
            pixels.to(compute.device, compute.type).contiguous(at::MemoryFormat::ChannelsLast);
        Tensor map = at::max_pool2d(stem.rectified(input), {3, 3}, {2, 2}, {1, 1});
        for (const Block& block : blocks) {
            map = block(map);
        }
        return ImageOutput{map};
    };
}

} // namespace

Architecture resNet(const Json& config, const std::string& model, std::int64_t side) {
    Layout layout{.timm = config.contains("architecture")};
    Architecture architecture{.family = "resnet", .mapSide = halved(halved(side))};
    if (layout.timm) {
        architecture.width = checkedSize(config.at("num_features"), model, "num_features");
    } else {
        requireSetting(config, model, "hidden_act", "relu");
        const Json& widths = config.at("hidden_sizes");
        architecture.width = checkedSize(widths.at(widths.size() - 1), model, "last hidden size");
        layout.stages = static_cast<int>(widths.size());
        layout.strideInFirstStage = config.value("downsample_in_first_stage", false);
        layout.strideInFirstLayer = config.value("downsample_in_bottleneck", false);
    }
    for (int stage = layout.strideInFirstStage ? 0 : 1; stage < layout.stages; ++stage) {
        architecture.mapSide = halved(architecture.mapSide);
    }
    architecture.build = [layout, side](const Weights& weights, const Compute& compute) {
        return buildResNet(weights, layout, side, compute);
    };
    return architecture;
}

} // namespace crosscap::pretrained
