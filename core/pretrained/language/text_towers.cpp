// The text towers of SigLIP and CLIP.
#include "pretrained/language/sentence_model.h"
#include "pretrained/towers.h"
#include "text/subwords/byte_pairs.h"
#include "text/subwords/sentence_pieces.h"

namespace crosscap::pretrained {
namespace {

/// Hessel et al., "CLIPScore", EMNLP 2021.
constexpr CosineScale clipScoreScale{.weight = 2.5};

/// Gives the whole sequence that the tower reads.
using SequenceMaker = std::function<TokenIds(std::string_view)>;

struct TextTowerDesign {
    TextTowerDesign(const Json& config, hub::ModelFiles& files)
        : own(towerConfig(config, "text")), shape(towerShape(own, files.name())),
          length(std::max<std::size_t>(
              2, checkedSize(own.at("max_position_embeddings"), files.name(), "longest sequence"))),
          width(checkedSize(own.at("joint_width"), files.name(), "projection size")),
          weights(weightFiles(files)) {}

    Json own;
    TransformerShape shape;
    std::size_t length;
    std::int64_t width;
    std::vector<fs::path> weights;
};

/// Both families read a text's vector at its last position.
SentenceNetwork buildTextTower(const TextTowerDesign& design, const SequenceMaker& sequenceOf, bool causal,
                               const std::string& projection, const Compute& compute) {
    const Weights weights(design.weights, "");
    const Tensor places = weights["text_model.embeddings.position_embedding.weight"];
    const std::vector<TransformerLayer> layers =
        towerLayers(weights, "text_model", design.shape, causal, compute);
    const Norm lastNorm(weights, "text_model.final_layer_norm", design.shape.epsilon, compute);
    const Dense project(weights, {projection}, compute);
    const Tensor table = weights.stored("text_model.embeddings.token_embedding.weight");
    const BatchEncoder encode = [=](std::span<const std::int64_t> tokens, std::int64_t texts) {
        const Tensor words =
            at::embedding(table, at::tensor(at::IntArrayRef(tokens.data(), tokens.size())).view({texts, -1}));
        const Tensor states =
            throughLayers(layers, (words + places.slice(0, 0, words.size(1))).to(compute.device), -1);
        return project.plain(lastNorm(states.select(1, -1)));
    };
    return [=, width = design.width](const std::vector<std::string_view>& texts, const Job& job) {
        const std::vector<TokenIds> sequences = mapped(texts, sequenceOf);
        return encodeByLength(sequences, width, compute.device, encode, job);
    };
}

/// Most of SigLIP's unrelated pairs have a negative cosine, which a floor of 0 would tie. So the floor lies
/// below them, and the cosine at which the model gives a match even odds scores 0.75, as a good CLIPScore
/// does.
CosineScale sigLipScale(const Weights& weights) {
    const double evenOdds =
        -weights["logit_bias"].item<double>() / std::exp(weights["logit_scale"].item<double>());
    return evenOdds > 0 ? CosineScale{0.25 / evenOdds, -2 * evenOdds} : clipScoreScale;
}

SentenceModel::LengthTest lengthTest(SequenceMaker split, std::size_t room) {
    return [split = std::move(split), room](std::string_view text) { return split(text).size() <= room; };
}

constexpr std::size_t towerTextsPerChunk = 68; // four batches of SigLIP's on a processor

} // namespace

SentenceModel openSigLipText(const Json& config, hub::ModelFiles& files) {
    const TextTowerDesign design(config, files);
    // SigLIP 2 has the same type, and differs in its tokenizer alone.
    const std::string tokenizer =
        files.optionalJson("tokenizer_config.json").value("tokenizer_class", "SiglipTokenizer");
    const bool gemma = !tokenizer.starts_with("SiglipTokenizer");
    const fs::path pieces = files.require(gemma ? "tokenizer.model" : "spiece.model");
    const auto readPieces = [=] { return gemma ? readGemmaPieces(pieces) : readSigLipPieces(pieces); };
    const auto load = [=](const Compute& compute) {
        const PaddedSubwords subwords = readPieces();
        // Nothing is masked, so the padding is part of the text.
        const auto sequenceOf = [subwords, length = design.length](std::string_view text) {
            TokenIds tokens = subwords.split(text);
            tokens.resize(std::min(tokens.size(), length - 1));
            tokens.push_back(subwords.end);
            tokens.resize(length, subwords.padding);
            return tokens;
        };
        return buildTextTower(design, sequenceOf, false, "text_model.head", compute);
    };
    const CosineScale scale =
        blamingWeights(files.name(), [&] { return sigLipScale(Weights(design.weights, "")); });
    return {"siglip-text", {}, design.width, load, towerTextsPerChunk, scale, [=, room = design.length - 1] {
                return lengthTest(readPieces().split, room);
            }};
}

SentenceModel openClipText(const Json& config, hub::ModelFiles& files) {
    const TextTowerDesign design(config, files);
    const std::optional<fs::path> whole = files.find("tokenizer.json");
    const fs::path vocabulary = whole ? *whole : files.require("vocab.json");
    const fs::path merges = whole ? fs::path() : files.require("merges.txt");
    const auto load = [=](const Compute& compute) {
        const auto sequenceOf = [subwords = readClipBytePairs(vocabulary, merges),
                                 length = design.length](std::string_view text) {
            TokenIds tokens = subwords.split(text);
            tokens.resize(std::min(tokens.size(), length - 2));
            tokens.insert(tokens.begin(), subwords.begin);
            tokens.push_back(subwords.end);
            return tokens;
        };
        return buildTextTower(design, sequenceOf, true, "text_projection", compute);
    };
    return {"clip-text",
            {},
            design.width,
            load,
            towerTextsPerChunk,
            clipScoreScale,
            [=, room = design.length - 2] {
                return lengthTest(readClipBytePairs(vocabulary, merges).split, room);
            }};
}

} // namespace crosscap::pretrained
