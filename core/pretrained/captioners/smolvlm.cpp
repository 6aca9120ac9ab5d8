// SmolVLM and SmolVLM2 (Marafioti et al. 2025): a SigLIP tower on tiles, and a Llama.
#include "pretrained/captioners/vlm_family.h"
#include "pretrained/language/decoder_reader.h"
#include "pretrained/towers.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap::pretrained {
namespace smolvlm {
namespace {

constexpr const char* connector = "connector.modality_projection.proj";

Json towerSettings(const Json& config) {
    Json own{
        {"hidden_size", 1152}, {"num_attention_heads", 16}, {"patch_size", 32}}; // where it is not SigLIP's
    own.update(config.at("vision_config"));
    return towerConfig({{"model_type", "siglip"}, {"vision_config", own}}, "vision");
}

/// Each square of so many patches a side becomes one token.
std::int64_t mergedSide(const Json& config, const std::string& model) {
    return checkedSize(config.value("scale_factor", Json(2)), model, "scale_factor");
}

Json withTiles(Json processor, std::int64_t tiles) {
    if (tiles == allTiles) {
        return processor;
    }
    const auto across = static_cast<std::int64_t>(std::sqrt(tiles));
    processor["do_image_splitting"] = across > 1;
    if (across > 1) {
        Json& longest = processor.at("size").at("longest_edge");
        longest = std::min(longest.get<std::int64_t>(),
                           across * processor.at("max_image_size").at("longest_edge").get<std::int64_t>());
    }
    return processor;
}

/// The picture is stretched to whole tiles. They come in row order, and then the whole view.
Tensor tiledRegions(const Image& image, const ImageNetwork& network, const Preprocessing& how) {
    const Tensor fitted = withLongSide(pixelsOf(image), how);
    const double aspect = static_cast<double>(fitted.size(3)) / static_cast<double>(fitted.size(2));
    const auto tilesFor = [&](std::int64_t length) {
        return std::max<std::int64_t>((length + how.side - 1) / how.side, 1);
    };
    const std::int64_t along = tilesFor(how.longSideFirst);
    const auto longSide = static_cast<double>(along * how.side);
    const std::int64_t across =
        tilesFor(static_cast<std::int64_t>(aspect >= 1 ? longSide / aspect : longSide * aspect));
    const auto [rows, columns] = aspect >= 1 ? std::pair(across, along) : std::pair(along, across);
    const Tensor whole = resized(fitted, rows * how.side, columns * how.side, how.resampling);
    const Tensor tiles =
        whole.view({3, rows, how.side, columns, how.side}).permute({1, 3, 0, 2, 4}).flatten(0, 1);
    const Tensor views =
        normalized(at::cat({tiles, resized(whole, how.side, how.side, how.resampling)}), how);
    // On the processor one at a time, which stays in its cache.
    const Tensor maps =
        at::cat(mapped(views.split(1), [&](const Tensor& view) { return network(view).map; }));
    return markedRows(maps, rows, columns * maps.size(2) * maps.size(3));
}

VlmTower tower(const Json& config, const Json& processor, const std::string& model) {
    Preprocessing how = pixelLevels(processor, model,
                                    {.resampling = Resampling::Lanczos, .mean = halves, .deviation = halves});
    how.longSideFirst = checkedSize(processor.at("size").at("longest_edge"), model, "size");
    how.side = how.resizeTo =
        checkedSize(processor.at("max_image_size").at("longest_edge"), model, "max_image_size");
    const ImageTowerDesign design = towerDesign(towerSettings(config), model, how.side);
    const std::int64_t merged = mergedSide(config, model);
    const std::int64_t side = design.mapSide / merged;
    const auto build = [=](const Weights& weights, const Compute& compute) -> ImageNetwork {
        return [=, trunk = sigLipTrunk(weights, design, compute),
                connect = Dense(weights, {connector}, compute)](const Tensor& pixels) {
            const Tensor squares = trunk(pixels).unflatten(1, {side, merged, side, merged}).transpose(2, 3);
            return ImageOutput{mapOf(connect.plain(squares.flatten(3).flatten(1, 2)), side)};
        };
    };
    VlmTower result{{.family = config.at("model_type"),
                     .width = checkedSize(config.at("text_config").at("hidden_size"), model, "hidden_size"),
                     .mapSide = side,
                     .build = build,
                     .trunk = "model"},
                    how};
    if (processor.value("do_image_splitting", true) && how.longSideFirst > how.side) {
        result.ragged = {fmt::format("tiles of {} pixels", how.longSideFirst),
                         [how](const Image& image, const ImageNetwork& network) {
                             return tiledRegions(image, network, how);
                         }};
    }
    return result;
}

DecoderWeights decoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    requireSetting(config.at("text_config"), files.name(), "model_type", "llama");
    DecoderWeights weights = readLlama(config.at("text_config"), config.value("tie_word_embeddings", false),
                                       "text_model.", files, compute);
    const Json own = towerSettings(config);
    const std::int64_t side =
        towerDesign(own, files.name(), own.at("image_size")).mapSide / mergedSide(config, files.name());
    weights.picture.tileRegions = side * side;
    return weights;
}

ChatTemplate chat(const Pieces& pieces) {
    return {.lead = joinedTokens({{pieces.marker("<|im_start|>")}, pieces.split("User:")}),
            .afterPicture = {pieces.marker("<fake_token_around_image>")},
            .afterQuestion =
                joinedTokens({{pieces.marker("<end_of_utterance>")}, pieces.split("\nAssistant")}),
            .start = pieces.split(":").at(0)};
}

WordIds pictureTokens(const Pieces& pieces, const RegionLayout& layout) {
    const std::int64_t ofTile = layout.count - layout.rows * layout.rowLength;
    WordIds tokens;
    const auto addTile = [&](const std::string& name) {
        // The first SmolVLM spells these names out.
        const std::optional<WordId> marker = pieces.findMarker(name);
        append(tokens, joinedTokens({{pieces.marker("<fake_token_around_image>")},
                                     marker ? WordIds{*marker} : pieces.split(name),
                                     WordIds(ofTile, regionToken)}));
    };
    for (std::int64_t row = 1; row <= layout.rows; ++row) {
        for (std::int64_t column = 1; column * ofTile <= layout.rowLength; ++column) {
            addTile(fmt::format("<row_{}_col_{}>", row, column));
        }
        append(tokens, pieces.split(row == layout.rows ? "\n\n" : "\n"));
    }
    addTile("<global-img>");
    return tokens;
}

} // namespace
} // namespace smolvlm

const VlmFamily& smolVlm() {
    using namespace smolvlm;
    static const VlmFamily family{withTiles, tower, decoder, chat, connector, true, pictureTokens};
    return family;
}

} // namespace crosscap::pretrained
