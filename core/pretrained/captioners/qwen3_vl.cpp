// Qwen3-VL (Bai et al. 2025): a ViT at the picture's own shape, and a Qwen3 with three axes of positions.
#include "pretrained/captioners/vlm_family.h"
#include "pretrained/frozen_layers.h"
#include "pretrained/language/decoder_reader.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap::pretrained {
namespace qwen {
namespace {

constexpr const char* connector = "visual.merger.linear_fc2";
/// It has no tiles. One stands for this many tokens, which are 512 x 512 pixels.
constexpr std::int64_t tokensOfATile = 256;
constexpr double epsilon = 1e-6;

struct Design {
    TransformerShape shape;
    std::int64_t patch = 0;
    std::int64_t merged = 0;              ///< patches along a token's side
    std::vector<std::int64_t> deepLayers; ///< whose states are added to the first text layers (DeepStack)
};

Design designOf(const Json& config, const std::string& model) {
    const Json& own = config.at("vision_config");
    const auto size = [&](const char* key) { return checkedSize(own.at(key), model, key); };
    return {{size("hidden_size"), size("depth"), size("num_heads"), epsilon,
             activationNamed(own.value("hidden_act", "gelu_pytorch_tanh"), model)},
            size("patch_size"),
            size("spatial_merge_size"),
            own.at("deepstack_visual_indexes")};
}

/// Makes one token of each square of patches.
struct Merger {
    Norm norm;
    Dense expand;
    Dense contract;

    Merger(const Weights& weights, const std::string& name, const Compute& compute)
        : norm(weights, name + ".norm", epsilon, compute), expand(weights, {name + ".linear_fc1"}, compute),
          contract(weights, {name + ".linear_fc2"}, compute) {}

    Tensor operator()(const Tensor& squares) const {
        return contract.plain(expand.activated(squares, Activation::Gelu));
    }
};

class Tower {
public:
    Tower(const Weights& weights, Design design, const Compute& compute)
        : design_(std::move(design)),
          // A picture is a film of equal frames. Never in int8, for the reason that SigLIP's is not.
          embed_(weights["visual.patch_embed.proj.weight"].sum(2).flatten(1),
                 weights["visual.patch_embed.proj.bias"], {compute.device, compute.type}),
          places_(weights["visual.pos_embed.weight"].to(compute.device)),
          merger_(weights, "visual.merger", compute) {
        for (std::int64_t layer = 0; layer < design_.shape.layers; ++layer) {
            const auto named = [&](const char* part) {
                return fmt::format("visual.blocks.{}.{}", layer, part);
            };
            const auto dense = [&](const char* part) { return Dense(weights, {named(part)}, compute); };
            layers_.push_back({design_.shape.heads, true, dense("attn.qkv"), dense("attn.proj"),
                               Norm(weights, named("norm1"), epsilon, compute), dense("mlp.linear_fc1"),
                               dense("mlp.linear_fc2"), Norm(weights, named("norm2"), epsilon, compute),
                               design_.shape.activation});
        }
        for (const std::int64_t layer : design_.deepLayers) {
            deepMergers_.try_emplace(
                layer, weights, fmt::format("visual.deepstack_merger_list.{}", deepMergers_.size()), compute);
        }
    }

    /// Of one picture. Its patches stay in row order, which attention does not notice.
    ImageOutput operator()(const Tensor& pixels) const {
        const std::int64_t rows = pixels.size(2) / design_.patch;
        const std::int64_t columns = pixels.size(3) / design_.patch;
        const auto squaresOf = [&](const Tensor& states) {
            const std::int64_t side = design_.merged;
            return states.reshape({1, rows / side, side, columns / side, side, -1})
                .transpose(2, 3)
                .flatten(3);
        };
        const auto tableSide = static_cast<std::int64_t>(std::sqrt(places_.size(0)));
        const Tensor places =
            at::upsample_bilinear2d(mapOf(places_.unsqueeze(0), tableSide), {rows, columns}, true);
        Tensor states = embed_.plain(patchesOf(pixels.to(places_.device()), design_.patch)) +
                        places.permute({0, 2, 3, 1}).flatten(1, 2);
        const Turns turns = turnsOf(rows, columns);
        std::vector<Tensor> parts(1);
        for (std::int64_t layer = 0; layer < design_.shape.layers; ++layer) {
            states = layers_[layer](states, 0, turns);
            if (const auto deep = deepMergers_.find(layer); deep != deepMergers_.end()) {
                parts.push_back(deep->second(deep->second.norm(squaresOf(states))));
            }
        }
        parts.front() = merger_(squaresOf(merger_.norm(states)));
        return {at::cat(parts, 3).permute({0, 3, 1, 2})};
    }

private:
    /// Half of a head turns with the row, and half with the column.
    Turns turnsOf(std::int64_t rows, std::int64_t columns) const {
        const std::int64_t half = design_.shape.width / design_.shape.heads / 2;
        const Tensor frequencies = 1 / at::pow(10000, at::arange(0, half, 2, places_.options()) / half);
        const Tensor patches = at::arange(rows * columns, places_.options());
        const Tensor angles = at::cat(
            {patches.div(columns, "floor").outer(frequencies), patches.remainder(columns).outer(frequencies)},
            1);
        return {angles.cos(), angles.sin()};
    }

    Design design_;
    Dense embed_;
    Tensor places_;
    Merger merger_;
    std::vector<TransformerLayer> layers_;
    std::map<std::int64_t, Merger> deepMergers_;
};

/// In pixels. Older files have it under another key, which wins.
std::int64_t areaLimit(const Json& processor, const char* olderKey, const char* key) {
    return processor.value(olderKey, Json()).is_null() ? processor.at("size").at(key)
                                                       : processor.at(olderKey);
}

Json withTiles(Json processor, std::int64_t tiles) {
    const std::int64_t side =
        processor.at("patch_size").get<std::int64_t>() * processor.value("merge_size", 2);
    const std::int64_t most =
        std::min(areaLimit(processor, "max_pixels", "longest_edge"), tiles * tokensOfATile * side * side);
    processor["size"] = {
        {"shortest_edge", std::min(areaLimit(processor, "min_pixels", "shortest_edge"), most)},
        {"longest_edge", most}};
    processor.erase("min_pixels");
    processor.erase("max_pixels");
    return processor;
}

/// The nearest height and width that are multiples of `step`, with an area in the range.
std::pair<std::int64_t, std::int64_t> fittedSize(const Image& image, std::int64_t step, double least,
                                                 double most) {
    const double area = static_cast<double>(image.height) * image.width;
    const auto unit = static_cast<double>(step);
    const double rounded =
        std::nearbyint(image.height / unit) * std::nearbyint(image.width / unit) * unit * unit;
    const auto fitted = [&](double side) {
        const double steps = rounded > most    ? std::floor(side / std::sqrt(area / most) / unit)
                             : rounded < least ? std::ceil(side * std::sqrt(least / area) / unit)
                                               : std::nearbyint(side / unit);
        return std::max<std::int64_t>(std::llround(steps), 1) * step;
    };
    return {fitted(image.height), fitted(image.width)};
}

VlmTower tower(const Json& config, const Json& processor, const std::string& model) {
    const Design design = designOf(config, model);
    requireSetting(processor, model, "patch_size", design.patch);
    Preprocessing how = pixelLevels(
        processor, model, {.resampling = Resampling::Bicubic, .mean = clipMean, .deviation = clipDeviation});
    how.side = how.resizeTo = 8 * design.patch * design.merged; // for the trial of its precision
    const double least = processor.at("size").at("shortest_edge");
    const double most = processor.at("size").at("longest_edge");
    const auto regions = [=](const Image& image, const ImageNetwork& network) {
        const auto [height, width] = fittedSize(image, design.patch * design.merged, least, most);
        const Tensor map =
            network(normalized(resized(pixelsOf(image), height, width, how.resampling), how)).map;
        return markedRows(map, map.size(2), map.size(3));
    };
    const std::int64_t width = checkedSize(config.at("text_config").at("hidden_size"), model, "hidden_size");
    return {{.family = "qwen3_vl",
             .width = width * (1 + std::ssize(design.deepLayers)),
             .build = [=](const Weights& weights, const Compute& compute) -> ImageNetwork {
                 return Tower(weights, design, compute);
             },
             .trunk = "model"},
            how,
            {fmt::format("{} to {} pixels", least, most), regions}};
}

DecoderWeights decoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    const Json& text = config.at("text_config");
    DecoderWeights weights =
        readLlama(text, config.value("tie_word_embeddings", text.value("tie_word_embeddings", false)),
                  "language_model.", files, compute);
    // The frequencies take turns among time, row and column, while each of the last two has its share.
    const std::vector<std::int64_t> shares = rotarySettings(text).value("mrope_section", Json{24, 20, 20});
    const auto axes = mapped(firstIndices(weights.decoder.shape.headWidth / 2), [&](std::int64_t frequency) {
        return frequency / 3 < shares.at(frequency % 3) ? frequency % 3 : 0;
    });
    weights.decoder.rotary.axes = at::tensor(axes).to(compute.device);
    weights.picture = {
        .tileRegions = tokensOfATile,
        .deepLayers = std::ssize(designOf(config, files.name()).deepLayers),
        .connectorBias =
            Weights(weightFiles(files), "model.")[connector + std::string(".bias")].to(compute.device)};
    return weights;
}

ChatTemplate chat(const Pieces& pieces) {
    const WordIds turn{pieces.marker("<|im_start|>")};
    return {.lead = joinedTokens({turn, pieces.split("user\n"), {pieces.marker("<|vision_start|>")}}),
            .afterPicture = {pieces.marker("<|vision_end|>")},
            .afterQuestion = joinedTokens(
                {{pieces.marker("<|im_end|>")}, pieces.split("\n"), turn, pieces.split("assistant")}),
            .start = pieces.split("\n").at(0)};
}

} // namespace
} // namespace qwen

const VlmFamily& qwen3Vl() {
    using namespace qwen;
    static const VlmFamily family{withTiles, tower, decoder, chat, connector};
    return family;
}

} // namespace crosscap::pretrained
