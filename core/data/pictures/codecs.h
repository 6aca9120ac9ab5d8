#pragma once

#include "data/image.h"
#include "data/pictures/header.h"

namespace crosscap {

// What OpenCV does not do. `file` goes into error messages.

PictureHeader jpegHeader(std::string_view bytes, const fs::path& file);
PictureHeader webpHeader(std::string_view bytes, const fs::path& file);

/// Of HEIC and AVIF, by libheif, which also turns the picture upright.
PictureHeader heifHeader(std::string_view bytes, const fs::path& file);
Image decodeHeif(std::string_view bytes, const fs::path& file);

/// Up to `maxFrames` evenly spaced frames, starting with the first.
std::vector<Image> decodeAnimatedWebP(std::string_view bytes, int maxFrames, const fs::path& file);

/// Whether a JPEG that lacks its end marker lacks nothing else.
bool holdsEveryPixel(std::string_view jpeg);

/// The versions of the libraries, for `doctor`.
std::string codecVersions();

} // namespace crosscap
