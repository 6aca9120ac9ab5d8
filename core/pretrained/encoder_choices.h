#pragma once

#include <string>

namespace crosscap {

/// The default `encoder.image`, and the joint space of a workspace whose own has no text tower.
inline constexpr const char* usualImageEncoder = "google/siglip-base-patch16-224";
/// The setting of a captioner that brings its own image encoder, in place of `encoder.image`.
inline constexpr const char* visionLanguageSetting = "vlm.model";
inline constexpr const char* tilesSetting = "vlm.tiles";
/// What `vlm.tiles = all` stands for. SmolVLM has markers for no more.
inline constexpr int allTiles = 36;
/// Throws InputError unless it is a number up to that, or "all".
int tilesNamed(const std::string& text);
/// The values of `vlm.prompt` that ask any family for a caption of that length.
inline constexpr const char* shortCaptionPrompt = "Write a short caption for this image in one sentence.";
inline constexpr const char* detailedCaptionPrompt = "Describe this image in detail, in one paragraph.";
/// Plain, non-neural encoders that need no download.
inline constexpr const char* builtinImageEncoder = "builtin-patches";
inline constexpr const char* builtinSentenceEncoder = "builtin-words";
/// As `EncoderOptions::sentence`: the 768-D vectors on which the linguistic gap is usually measured.
inline constexpr const char* bertEncoder = "google-bert/bert-base-uncased";

/// Brings the cosine of a picture and a text to between 0 and about 1, as `weight` times its height over
/// `floor`.
struct CosineScale {
    double weight = 1;
    double floor = 0;

    double score(double cosine) const { return cosine > floor ? weight * (cosine - floor) : 0; }
};

/// What an image encoder sees of a picture.
enum class ImageView {
    Model, ///< what the model's own preprocessing keeps, usually the central square
    Whole, ///< all of it, squeezed to a square
};

} // namespace crosscap
