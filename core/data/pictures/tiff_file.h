#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace crosscap {

/// What libvips does not pass on of a TIFF's first picture.
struct TiffTags {
    int width = 0;
    int height = 0;
    int bands = 0;
    std::optional<int> alphaBand;
    std::optional<double> noData; ///< GDAL's
    bool hasPlanes = false;       ///< each band lies by itself, which libvips scrambles or refuses
    bool hasOddNumbers = false;   ///< of 9 to 15 or 64 bits, or half floats, which libvips refuses
};

/// The defaults if it cannot be read.
TiffTags readTiffTags(std::string_view bytes);

/// The first `bands` of a TIFF that hasPlanes or hasOddNumbers, pixel by pixel. Odd numbers become floats.
/// Empty if they cannot be read.
std::vector<char> readTiffValues(std::string_view bytes, int bands);

} // namespace crosscap
