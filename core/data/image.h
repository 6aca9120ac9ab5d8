#pragma once

#include "support/files.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace crosscap {

/// 8-bit sRGB, upright, rows without padding.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;
};

/// The one way to decode a picture, so that thumbnails and models see the same thing. Of an animation it
/// gives up to `maxFrames` evenly spaced frames. Throws InputError with the file and the cause.
std::vector<Image> readFrames(const fs::path& file, int maxFrames);

/// The first of them, shrunk to fit a square.
Image readThumbnail(const fs::path& file, int side);

/// Throws what readFrames would for a file that is no picture, is too large or was cut short. For a sound
/// JPEG, PNG or GIF it reads only the two ends.
void checkImage(const fs::path& file);

/// By their header alone.
bool isPicture(std::string_view bytes);

/// Whether it has a colour profile, further bands or more than 8 bits, so that readFrames must do more than
/// decode it. Reads only the header.
bool needsConverting(const fs::path& file);

/// The decoder's version and abilities, for `doctor`.
std::string codecVersions();

/// HEIC, HEIF or AVIF.
bool isHeifName(std::string_view name);

/// Whether `name` ends as picture files do, in any case.
bool hasImageExtension(std::string_view name);

} // namespace crosscap
