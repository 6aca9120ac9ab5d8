// Florence-2 (Xiao et al. 2024): a DaViT and a BART, as florence-community stores them.
#include "pretrained/captioners/vlm_family.h"
#include "pretrained/frozen_layers.h"
#include "pretrained/language/decoder_reader.h"

namespace crosscap::pretrained {
namespace florence {
namespace {

constexpr const char* connector = "multi_modal_projector.image_projection";

/// [side, side, width]: the column's half, then the row's, and the code of a film's first frame.
Tensor placesOf(const Weights& weights, std::int64_t side) {
    const auto table = [&](const std::string& axis) {
        return weights["multi_modal_projector.image_position_embed." + axis + "_embeddings.weight"]
            .narrow(0, 0, side)
            .expand({side, -1, -1});
    };
    const Tensor places = at::cat({table("column"), table("row").transpose(0, 1)}, 2);
    const std::string frames = "multi_modal_projector.visual_temporal_embed.pos_idx_to_embed";
    return places + (weights.has(frames) ? weights[frames][0] : at::arange(places.size(2)).remainder(2));
}

/// It ends before the projector's norm. So the features are a grid, whose mean is the token before them.
VlmTower tower(const Json& config, const Json& processor, const std::string& model) {
    const Preprocessing how = transformersPreprocessing(processor, "clip", model);
    Architecture architecture = daVit(config.at("vision_config"), model, how.side);
    architecture.build = [trunkOf = architecture.build, side = architecture.mapSide](
                             const Weights& weights, const Compute& compute) -> ImageNetwork {
        return [trunk = trunkOf(weights, compute), places = placesOf(weights, side).to(compute.device),
                project = Dense(weights, {connector}, compute)](const Tensor& pixels) {
            return ImageOutput{
                project.plain(trunk(pixels).map.permute({0, 2, 3, 1}) + places).permute({0, 3, 1, 2})};
        };
    };
    architecture.family = "florence2";
    architecture.trunk = "model";
    architecture.width = checkedSize(config.at("text_config").at("d_model"), model, "d_model");
    return {architecture, how};
}

DecoderWeights decoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    DecoderWeights weights = readBart(config.at("text_config"), "language_model.", files, compute);
    weights.picture.norm =
        DecoderReader(files, "model.", 1e-5, compute)
            .norm("multi_modal_projector.image_proj_norm", weights.decoder.shape.width, true);
    return weights;
}

ChatTemplate chat(const Pieces& pieces) {
    return {.afterPicture = {pieces.marker("<s>")},
            .afterQuestion = {pieces.marker("</s>")},
            .decoderLead = {pieces.marker("</s>")},
            .start = pieces.marker("<s>")};
}

/// It follows no instructions, and knows its tasks by these very sentences.
std::string question(const std::string& prompt) {
    if (prompt == shortCaptionPrompt || prompt == "<CAPTION>") {
        return "What does the image describe?";
    }
    if (prompt == detailedCaptionPrompt || prompt == "<MORE_DETAILED_CAPTION>") {
        return "Describe with a paragraph what is shown in the image.";
    }
    return prompt == "<DETAILED_CAPTION>" ? "Describe in detail what is shown in the image." : prompt;
}

} // namespace
} // namespace florence

const VlmFamily& florence2() {
    using namespace florence;
    static const VlmFamily family{
        .withTiles = [](Json processor, std::int64_t /*tiles*/) { return processor; },
        .tower = tower,
        .decoder = decoder,
        .chat = chat,
        .connector = connector,
        .question = question};
    return family;
}

} // namespace crosscap::pretrained
