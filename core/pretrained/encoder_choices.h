#pragma once

namespace crosscap {

/// The default `encoder.image`, and the joint space of a workspace whose own has no text tower.
inline constexpr const char* usualImageEncoder = "google/siglip-base-patch16-224";
/// The setting of a captioner that brings its own image encoder, in place of `encoder.image`.
inline constexpr const char* visionLanguageSetting = "vlm.model";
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
