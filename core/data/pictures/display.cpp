#include "data/pictures/display.h"

#include "data/pictures/value_range.h"
#include "support/hash.h"

#include <opencv2/imgproc.hpp>
#include <vips/vips8>

#include <array>
#include <map>
#include <mutex>

namespace crosscap {
namespace {

/// Bytes of grey, RGB or CMYK as RGB, with no regard to a profile.
cv::Mat asRgb(const cv::Mat& colour) {
    cv::Mat rgb = colour;
    if (colour.channels() == 1) {
        cv::cvtColor(colour, rgb, cv::COLOR_GRAY2RGB);
    } else if (colour.channels() == 4) {
        std::array<cv::Mat, 4> light;
        cv::split(cv::Mat(cv::Scalar::all(255) - colour), light.data());
        for (int band = 0; band < 3; ++band) {
            light.at(band) = light.at(band).mul(light.back(), 1.0 / 255);
        }
        cv::merge(light.data(), 3, rgb);
    }
    return rgb;
}

/// How many bands an ICC profile is for, by the colour space in its header; 0 for any other space.
int bandsOf(std::string_view profile) {
    constexpr std::size_t place = 16;
    const std::string_view space = profile.substr(std::min(place, profile.size()), 4);
    return space == "GRAY" ? 1 : space == "RGB " ? 3 : space == "CMYK" ? 4 : 0;
}

/// Empty if the profile is damaged.
cv::Mat throughProfile(const cv::Mat& colour, const std::string& profile) {
    using vips::VImage;
    startVips();
    try {
        const int bands = colour.channels();
        const VipsInterpretation space = bands == 1   ? VIPS_INTERPRETATION_B_W
                                         : bands == 3 ? VIPS_INTERPRETATION_sRGB
                                                      : VIPS_INTERPRETATION_CMYK;
        const VImage image = VImage::new_from_memory(colour.data, colour.total() * bands, colour.cols,
                                                     colour.rows, bands, VIPS_FORMAT_UCHAR)
                                 .copy(VImage::option()->set("interpretation", space));
        vips_image_set_blob_copy(image.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
        cv::Mat rgb(colour.size(), CV_8UC3);
        image
            .icc_transform("srgb",
                           VImage::option()->set("embedded", true)->set("intent", VIPS_INTENT_PERCEPTUAL))
            .write(
                VImage::new_from_memory(rgb.data, rgb.total() * 3, rgb.cols, rgb.rows, 3, VIPS_FORMAT_UCHAR));
        return rgb;
    } catch (const vips::VError&) {
        vips_error_clear();
        return {};
    }
}

/// Every mixture of a few levels, as one row.
cv::Mat colourChart(int bands) {
    constexpr std::array<std::uint8_t, 4> levels{40, 100, 170, 230};
    cv::Mat1b chart(1 << (2 * bands), bands);
    for (int mixture = 0; mixture < chart.rows; ++mixture) {
        for (int band = 0; band < bands; ++band) {
            chart(mixture, band) = levels.at((mixture >> (2 * band)) % levels.size());
        }
    }
    return static_cast<cv::Mat&>(chart).reshape(bands, 1);
}

void layOnWhite(cv::Mat3b rgb, const cv::Mat& alpha) {
    cv::Mat1b cover;
    double most = 0;
    cv::minMaxIdx(alpha, nullptr, &most);
    const double opaque = alpha.depth() == CV_8U ? 255 : most > 255 ? 65535 : most > 1 ? 255 : 1;
    alpha.convertTo(cover, CV_8U, 255 / opaque);
    auto share = cover.begin();
    for (cv::Vec3b& pixel : rgb) {
        for (std::uint8_t& level : pixel.val) {
            level = 255 - ((255 - level) * *share + 127) / 255;
        }
        ++share;
    }
}

cv::Mat upright(cv::Mat picture, int orientation) {
    if (orientation > 8) {
        return picture;
    }
    // EXIF's orientations 5 to 8 are 1 to 4 with the axes swapped.
    if (orientation > 4) {
        picture = picture.t();
    }
    constexpr std::array flipCodes{1, -1, 0}; // left to right, both ways, top to bottom
    if (const int mirroring = (orientation - 1) % 4; mirroring > 0) {
        cv::flip(picture, picture, flipCodes.at(mirroring - 1));
    }
    return picture;
}

} // namespace

bool changesColours(const std::string& profile) {
    constexpr double unseenDifference = 3;
    if (bandsOf(profile) == 0) {
        return false;
    }
    static std::mutex mutex;
    static std::map<std::uint64_t, bool> known;
    const std::scoped_lock lock(mutex);
    const auto [entry, isNew] = known.try_emplace(hash64(profile));
    if (isNew) {
        const cv::Mat chart = colourChart(bandsOf(profile));
        const cv::Mat shown = throughProfile(chart, profile);
        entry->second = !shown.empty() && cv::norm(shown, asRgb(chart), cv::NORM_INF) > unseenDifference;
    }
    return entry->second;
}

Image displayed(const Samples& samples) {
    const cv::Mat colour = asBytes(samples);
    cv::Mat rgb;
    if (bandsOf(samples.profile) == colour.channels() && changesColours(samples.profile)) {
        rgb = throughProfile(colour, samples.profile);
    }
    if (rgb.empty()) {
        rgb = asRgb(colour);
    }
    if (!samples.alpha.empty()) {
        layOnWhite(rgb, samples.alpha);
    }
    rgb = upright(rgb, samples.orientation);
    return {rgb.cols, rgb.rows, {rgb.data, rgb.data + rgb.total() * 3}};
}

} // namespace crosscap
