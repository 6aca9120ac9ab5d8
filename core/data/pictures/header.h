#pragma once

#include "support/files.h"

#include <cstdint>
#include <optional>
#include <string_view>

namespace crosscap {

enum class PictureFormat { Jpeg, Png, Gif, Bmp, WebP, Tiff, Heif };

/// What can be learned of a picture without decoding it.
struct PictureHeader {
    PictureFormat format = PictureFormat::Jpeg;
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    int orientation = 1;       ///< EXIF's: 1 is upright
    bool reachesItsEnd = true; ///< false for a JPEG or PNG that was cut short, which decoders fill with grey
    bool animated = false;     ///< only of a WebP
    std::optional<int> transparentGrey; ///< of a grey PNG, as it is decoded
};

inline constexpr std::uint64_t mostPixels = 250'000'000;
inline constexpr std::uint64_t mostAnimationPixels = 4'000'000'000;

/// Throws InputError if `bytes` are not a picture, or are one of more than `mostPixels`.
PictureHeader readPictureHeader(std::string_view bytes, const fs::path& file);

inline constexpr std::string_view exifMark("Exif\0\0", 6);

/// Of EXIF data, with or without that mark.
int exifOrientation(std::string_view exif);

} // namespace crosscap
