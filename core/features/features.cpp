#include "features/features.h"

#include "features/encoders.h"

namespace crosscap {

void EncoderOptions::declare(SettingsBinder& settings) {
    settings
        .text(
            "encoder.image", image,
            "A SigLIP, CLIP, ResNet, ViT or DINOv2, by hub name or folder; or builtin-patches, which is not "
            "neural and needs no download.")
        .forPaperPreset(std::string("microsoft/resnet-101"));
    settings.text(
        "encoder.sentence", sentence,
        "A BERT, MiniLM, SigLIP or CLIP, by hub name or folder; or builtin-words, which is not neural and "
        "needs no download.");
    settings
        .integer("encoder.grid", grid, {1, 64},
                 "Side of the grid to which the feature map is averaged; 1 keeps pooled vectors only.")
        .forPaperPreset(std::int64_t{7});
    settings.choice("encoder.view", view, {"model", "whole"},
                    "What the image encoder sees: the model's own crop, or the whole picture as a square.");
    settings.flag(
        "encoder.regions", useRegions,
        "Use a domain's precomputed region features, where it has them, in place of encoder.image.");
}

EncoderOptions encoderOptions(const Settings& settings) {
    auto options = readOptions<EncoderOptions>(settings);
    options.compute = readOptions<ComputeOptions>(settings);
    if (const auto own = settings.find(visionLanguageSetting); own != settings.end()) {
        options = {
            .image = settingText(own->second),
            .sentence = options.sentence,
            .grid = 0,
            .useRegions = false,
            .tiles = settings.contains(tilesSetting) ? tilesNamed(settingText(settings.at(tilesSetting))) : 1,
            .compute = options.compute};
    }
    return options;
}

Matrix UnitVectors::rows(const std::vector<std::size_t>& indices) const {
    Matrix vectors(indices.size(), width());
    for (std::size_t row = 0; row < vectors.rows; ++row) {
        std::ranges::copy(vector(indices[row]), vectors.row(row).begin());
    }
    return vectors;
}

std::shared_ptr<const UnitVectors> sentenceVectors(const std::vector<std::string>& texts,
                                                   const EncoderOptions& options, const fs::path& cacheFolder,
                                                   const Job& job) {
    return cache::SentenceEncoder(options, cacheFolder, job).vectors(texts, job);
}

std::vector<std::string> textsOf(const Domain& domain) {
    std::vector<std::string> texts;
    for (const Item& item : domain.items) {
        append(texts, item.captions);
    }
    append(texts, domain.sentences);
    return texts;
}

} // namespace crosscap
