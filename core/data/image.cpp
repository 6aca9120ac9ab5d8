#include "data/image.h"

#include "data/containers/stored_bytes.h"
#include "data/pictures/display.h"
#include "support/error.h"
#include "support/strings.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace crosscap {
namespace {

constexpr int greatestShrink = 8;

/// `side` is that of the thumbnail that is wanted, or 0 for the full size.
std::vector<Image> decode(const fs::path& file, int maxFrames, int side) {
    const StoredBytes stored(file);
    const PictureFile picture(stored.bytes(), file);
    // As far as still leaves twice `side`.
    const auto shrink = static_cast<int>(std::bit_floor<unsigned>(
        std::clamp(side > 0 ? picture.longerSide() / side / 2 : 1, 1, greatestShrink)));
    const int count = std::clamp(maxFrames, 1, picture.frames());
    return mapped(firstIndices(count), [&](std::int64_t frame) {
        return displayed(picture.decode(static_cast<int>(frame * picture.frames() / count), shrink));
    });
}

} // namespace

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
    const StoredBytes stored(file);
    if (const PictureFile picture(stored.bytes(), file); !picture.isKnownToBeWhole()) {
        picture.decode(picture.frames() - 1, 1);
    }
}

bool isPicture(std::string_view bytes) {
    try {
        return PictureFile(bytes, "").longerSide() > 0;
    } catch (const InputError&) {
        return false;
    }
}

bool needsConverting(const fs::path& file) {
    const StoredBytes stored(file);
    const PictureFile picture(stored.bytes(), file);
    return !picture.holdsDisplayValues() || changesColours(picture.profile());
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
           contains(extensions, lowerAscii(name.substr(dot)));
}

} // namespace crosscap
