#include "data/pictures/value_range.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace crosscap {
namespace {

struct ValueRange {
    double black = 0;
    double white = 1;
};

/// The finite values of some of the pixels that are not transparent, ascending.
std::vector<float> sampledValues(const cv::Mat& values, const cv::Mat& alpha) {
    constexpr double enoughPixels = 1 << 16;
    const int step =
        std::max(1, static_cast<int>(std::sqrt(static_cast<double>(values.total()) / enoughPixels)));
    const cv::Mat1b isClear = alpha.empty() ? cv::Mat() : cv::Mat(alpha == 0);
    std::vector<float> sample;
    for (int row = 0; row < values.rows; row += step) {
        for (int column = 0; column < values.cols; column += step) {
            if (isClear.empty() || isClear(row, column) == 0) {
                std::ranges::copy_if(std::span(values.ptr<float>(row, column), values.channels()),
                                     std::back_inserter(sample),
                                     [](float value) { return std::isfinite(value); });
            }
        }
    }
    std::ranges::sort(sample);
    return sample;
}

/// Files often mark a gap with a value such as -9999 or 65535, and do not say so. That value lies farther
/// from all others than those do from each other.
std::optional<float> unstatedNoData(const std::vector<float>& sorted) {
    constexpr std::size_t fewestLevels = 16; // of a measurement; a drawing has fewer
    std::vector<float> levels;
    std::ranges::unique_copy(sorted, std::back_inserter(levels));
    if (levels.size() < fewestLevels) {
        return std::nullopt;
    }
    const double low = levels[1];
    const double high = levels[levels.size() - 2];
    const double below = low - levels.front();
    const double above = levels.back() - high;
    return std::max(below, above) > high - low ? std::optional(below > above ? levels.front() : levels.back())
                                               : std::nullopt;
}

ValueRange rangeOf(const std::vector<float>& sorted, bool isFloat) {
    constexpr double clippedShare = 0.02;
    constexpr double leastFilledShare = 0.3;
    const auto percentile = [&](double share) {
        return static_cast<double>(sorted[std::lround(share * static_cast<double>(sorted.size() - 1))]);
    };
    const ValueRange middle{percentile(clippedShare), percentile(1 - clippedShare)};
    const ValueRange whole{sorted.front(), sorted.back()};
    // Scanners and satellites store 12 or 14 bits in 16-bit files, and leave the others zero.
    for (const double white : {1.0, 255.0, 4095.0, 16383.0, 65535.0}) {
        if (whole.black >= 0 && whole.white <= white && (isFloat || white > 1)) {
            if (middle.white - middle.black >= leastFilledShare * white || whole.black == whole.white) {
                return {0, white};
            }
            break;
        }
    }
    return middle.white > middle.black ? middle : whole;
}

} // namespace

cv::Mat asBytes(const Samples& samples) {
    const int depth = samples.colour.depth();
    if (depth == CV_8U) {
        return samples.colour;
    }
    cv::Mat bytes;
    if (!samples.profile.empty() ||
        samples.colour.channels() == 4) { // these are colours, and no measurements
        samples.colour.convertTo(bytes, CV_8U, depth == CV_16U ? 255.0 / 65535 : 255.0);
        return bytes;
    }
    cv::Mat values;
    samples.colour.convertTo(values, CV_32F);
    std::vector<float> sample = sampledValues(values, samples.alpha);
    const std::optional<float> noData =
        samples.noData ? std::optional(static_cast<float>(*samples.noData)) : unstatedNoData(sample);
    std::erase(sample, noData);
    const auto [black, white] = sample.empty() ? ValueRange() : rangeOf(sample, depth != CV_16U);
    const double scale = white > black ? 255 / (white - black) : 0;
    bytes.create(values.size(), CV_8UC(values.channels()));
    std::ranges::transform(std::span(values.ptr<float>(), values.total() * values.channels()), bytes.data,
                           [&, from = black](float value) {
                               const bool isGap =
                                   !std::isfinite(value) || (samples.noData && value == noData);
                               return cv::saturate_cast<std::uint8_t>(
                                   isGap ? 0 : std::clamp((value - from) * scale, 0.0, 255.0));
                           });
    return bytes;
}

} // namespace crosscap
