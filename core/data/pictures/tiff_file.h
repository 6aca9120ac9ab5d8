#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace crosscap {

/// What libvips does not pass on of a TIFF's first picture.
struct TiffTags {
    std::optional<int> alphaBand;
    std::optional<double> noData; ///< GDAL's
    bool hasRareLayout = false;   ///< such as 12 packed bits, which libvips leaves to ImageMagick
    bool hasPlanes = false;       ///< each band lies by itself, which libvips scrambles or refuses
};

/// The defaults if it cannot be read.
TiffTags readTiffTags(std::string_view bytes);

/// The first `bands` of a TIFF that hasPlanes, pixel by pixel. Empty if they cannot be read.
std::vector<char> readTiffPlanes(std::string_view bytes, int bands);

} // namespace crosscap
