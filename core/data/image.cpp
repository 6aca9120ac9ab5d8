#include "data/image.h"

#include "data/containers/stored_bytes.h"
#include "data/pictures/codecs.h"
#include "data/pictures/gif.h"
#include "data/pictures/header.h"
#include "support/error.h"
#include "support/strings.h"

#include <fmt/core.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>

namespace crosscap {
namespace {

PictureHeader soundHeader(std::string_view bytes, const fs::path& file) {
    constexpr std::size_t largest = std::size_t{1} << 30U;
    if (bytes.size() > largest) {
        throw InputError(file, fmt::format("has {} bytes, above the limit of {}", bytes.size(), largest));
    }
    const PictureHeader header = readPictureHeader(bytes, file);
    if (!header.reachesItsEnd && (header.format != PictureFormat::Jpeg || !holdsEveryPixel(bytes))) {
        throw InputError(file, "is truncated");
    }
    return header;
}

cv::Mat upright(cv::Mat picture, int orientation) {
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

/// Scanners and satellites store 12 or 14 bits in 16-bit files, and leave the others zero.
double whiteOf(const cv::Mat& picture) {
    double brightest = 0;
    cv::minMaxIdx(picture.reshape(1), nullptr, &brightest);
    return brightest < 4096 ? 4095 : brightest < 16384 ? 16383 : 65535;
}

/// Grey, BGR or BGRA of any depth as RGB, with what is transparent shown on white.
Image toImage(cv::Mat picture) {
    if (picture.depth() != CV_8U) {
        picture.convertTo(picture, CV_8U, picture.depth() >= CV_32F ? 255.0 : 255.0 / whiteOf(picture));
    }
    if (picture.channels() == 4) {
        for (cv::Vec4b& pixel : cv::Mat4b(picture)) {
            for (int channel = 0; channel < 3; ++channel) {
                pixel[channel] = 255 - ((255 - pixel[channel]) * pixel[3] + 127) / 255;
            }
        }
    }
    Image image{picture.cols, picture.rows, std::vector<std::uint8_t>(picture.total() * 3)};
    cv::cvtColor(picture, cv::Mat(picture.size(), CV_8UC3, image.pixels.data()),
                 picture.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
    return image;
}

/// A JPEG is decoded at a half, a quarter or an eighth of its size if that still leaves twice `side`.
int decodingFlags(const PictureHeader& header, int side) {
    if (header.format != PictureFormat::Jpeg) {
        return cv::IMREAD_UNCHANGED;
    }
    const std::uint64_t spare = side > 0 ? std::max(header.width, header.height) / side / 2 : 0;
    return cv::IMREAD_IGNORE_ORIENTATION | (spare >= 8   ? cv::IMREAD_REDUCED_COLOR_8
                                            : spare >= 4 ? cv::IMREAD_REDUCED_COLOR_4
                                            : spare >= 2 ? cv::IMREAD_REDUCED_COLOR_2
                                                         : cv::IMREAD_COLOR);
}

/// `side` is that of the thumbnail that is wanted, or 0 for the full size.
std::vector<Image> decode(const fs::path& file, int maxFrames, int side) {
    const StoredBytes stored(file);
    std::string_view bytes = stored.bytes();
    const PictureHeader header = soundHeader(bytes, file);
    if (header.format == PictureFormat::Gif) {
        return decodeGif(bytes, maxFrames, file);
    }
    if (header.format == PictureFormat::Heif) {
        return {decodeHeif(bytes, file)};
    }
    if (header.animated) {
        return decodeAnimatedWebP(bytes, maxFrames, file);
    }
    std::string completed;
    if (header.format == PictureFormat::Jpeg && !header.reachesItsEnd) {
        completed = std::string(bytes) + "\xFF\xD9";
        bytes = completed;
    }
    try {
        cv::Mat picture = cv::imdecode(cv::_InputArray(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                                       static_cast<int>(bytes.size())),
                                       decodingFlags(header, side));
        if (picture.empty()) {
            throw InputError(file, "is damaged, and cannot be decoded");
        }
        if (header.transparentGrey && picture.channels() == 1) {
            picture.setTo(picture.depth() == CV_8U ? 255 : 65535, picture == *header.transparentGrey);
        }
        std::vector<Image> frames;
        frames.push_back(toImage(upright(picture, header.orientation)));
        return frames;
    } catch (const cv::Exception& error) {
        throw InputError(file, "cannot be decoded: " + error.err);
    }
}

} // namespace

Image readImage(const fs::path& file) {
    return std::move(decode(file, 1, 0).front());
}

std::vector<Image> readFrames(const fs::path& file, int maxFrames) {
    return decode(file, maxFrames, 0);
}

Image readThumbnail(const fs::path& file, int side) {
    Image image = std::move(decode(file, 1, side).front());
    const int longer = std::max(image.width, image.height);
    if (longer <= side) {
        return image;
    }
    const auto shrunk = [&](std::int64_t length) {
        return std::max(1, static_cast<int>((length * side + longer / 2) / longer));
    };
    Image small{shrunk(image.width), shrunk(image.height), {}};
    small.pixels.resize(std::size_t{3} * small.width * small.height);
    cv::resize(cv::Mat(image.height, image.width, CV_8UC3, image.pixels.data()),
               cv::Mat(small.height, small.width, CV_8UC3, small.pixels.data()), {small.width, small.height},
               0, 0, cv::INTER_AREA);
    return small;
}

void checkImage(const fs::path& file) {
    const StoredBytes mapped(file);
    const PictureFormat format = soundHeader(mapped.bytes(), file).format;
    const bool endWasSeen =
        format == PictureFormat::Gif
            ? mapped.bytes().ends_with(std::string_view("\0;", 2))
            : format != PictureFormat::Bmp && format != PictureFormat::Tiff && format != PictureFormat::Heif;
    if (!endWasSeen) {
        readImage(file);
    }
}

bool isHeifName(std::string_view name) {
    const std::string ending = lowerAscii(name.substr(std::min(name.rfind('.'), name.size())));
    return ending == ".heic" || ending == ".heif" || ending == ".avif";
}

bool hasImageExtension(std::string_view name) {
    constexpr std::array<std::string_view, 13> extensions{".jpg",  ".jpeg", ".png",  ".gif", ".webp",
                                                          ".bmp",  ".tif",  ".tiff", ".jpe", ".jfif",
                                                          ".heic", ".heif", ".avif"};
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos && name.size() - dot <= 5 &&
           std::ranges::count(extensions, lowerAscii(name.substr(dot))) > 0;
}

} // namespace crosscap
