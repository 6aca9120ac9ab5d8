#pragma once

#include "data/image.h"

#include <opencv2/core.hpp>

#include <memory>
#include <optional>

namespace crosscap {

/// One frame's values as the file holds them.
struct Samples {
    cv::Mat colour;               ///< 1 band of grey, 3 of RGB or 4 of CMYK
    cv::Mat alpha;                ///< empty for none
    std::string profile;          ///< ICC; empty for none
    std::optional<double> noData; ///< the value that stands for no measurement
    int orientation = 1;          ///< EXIF's: 1 is upright
};

/// A picture in any format that Crosscap reads, through libvips. It refers to `bytes`. Every call throws
/// InputError that names `file`.
class PictureFile {
public:
    /// Reads only the header, and refuses a picture above the limits.
    PictureFile(std::string_view bytes, fs::path file);
    PictureFile(const PictureFile&) = delete;
    PictureFile& operator=(const PictureFile&) = delete;
    ~PictureFile();

    int longerSide() const;
    /// 1 unless it is an animation.
    int frames() const;
    std::string profile() const;
    /// Whether its values are bytes of grey or RGB, with no other band than transparency.
    bool holdsDisplayValues() const;
    /// False if only decoding can tell whether it was cut short.
    bool isKnownToBeWhole() const;

    /// A JPEG is decoded at 1 / `shrink` of its size, which may be 1, 2, 4 or 8.
    Samples decode(int frame, int shrink) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Starts libvips, once. Whatever calls that library calls this first.
void startVips();

} // namespace crosscap
