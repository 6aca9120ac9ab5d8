#include "data/pictures/header.h"

#include "data/pictures/codecs.h"
#include "support/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace crosscap {
namespace {

using namespace std::string_view_literals;

/// An unsigned field of `size` bytes; 0 if it lies outside `bytes`.
std::uint64_t field(std::string_view bytes, std::size_t offset, std::size_t size, bool bigEndian) {
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < size && offset + size <= bytes.size(); ++index) {
        value =
            value << 8U | static_cast<std::uint8_t>(bytes[offset + (bigEndian ? index : size - 1 - index)]);
    }
    return value;
}

std::uint64_t big(std::string_view bytes, std::size_t offset, std::size_t size) {
    return field(bytes, offset, size, true);
}

std::uint64_t little(std::string_view bytes, std::size_t offset, std::size_t size) {
    return field(bytes, offset, size, false);
}

/// A whole-number tag of the first directory of a TIFF structure, which is also what EXIF data is; 0 if
/// absent.
std::uint64_t tiffTag(std::string_view tiff, std::uint64_t tag) {
    const bool bigEndian = tiff.starts_with("MM");
    const std::size_t directory = field(tiff, 4, 4, bigEndian);
    for (std::size_t index = 0; index < field(tiff, directory, 2, bigEndian); ++index) {
        const std::size_t entry = directory + 2 + 12 * index;
        if (field(tiff, entry, 2, bigEndian) == tag) {
            const bool isShort = field(tiff, entry + 2, 2, bigEndian) == 3;
            return field(tiff, entry + 8, isShort ? 2 : 4, bigEndian);
        }
    }
    return 0;
}

/// The offset of the payload of the first PNG chunk of a type; npos if the file holds no whole one.
std::size_t pngChunk(std::string_view bytes, std::string_view type) {
    for (std::size_t at = 8; at + 12 <= bytes.size(); at += 12 + big(bytes, at, 4)) {
        if (bytes.substr(at + 4, 4) == type) {
            return at + 8;
        }
    }
    return std::string_view::npos;
}

PictureHeader pngHeader(std::string_view bytes) {
    PictureHeader header{PictureFormat::Png, big(bytes, 16, 4), big(bytes, 20, 4)};
    header.reachesItsEnd = pngChunk(bytes, "IEND") != std::string_view::npos;
    if (const std::size_t exif = pngChunk(bytes, "eXIf"); exif != std::string_view::npos) {
        header.orientation = exifOrientation(bytes.substr(exif));
    }
    const std::uint64_t depth = std::clamp<std::uint64_t>(big(bytes, 24, 1), 1, 8);
    const bool isGrey = big(bytes, 25, 1) == 0;
    if (const std::size_t key = isGrey ? pngChunk(bytes, "tRNS") : std::string_view::npos;
        key != std::string_view::npos) {
        header.transparentGrey = static_cast<int>(big(bytes, key, 2) * 255 / ((1U << depth) - 1));
    }
    return header;
}

PictureHeader parseHeader(std::string_view bytes, const fs::path& file) {
    if (bytes.starts_with("\xFF\xD8\xFF")) {
        return jpegHeader(bytes, file);
    }
    if (bytes.starts_with("\x89PNG\r\n\x1A\n")) {
        return pngHeader(bytes);
    }
    if (bytes.starts_with("GIF8")) {
        return {PictureFormat::Gif, little(bytes, 6, 2), little(bytes, 8, 2)};
    }
    if (bytes.starts_with("BM")) {
        // The height is negative for rows stored from the top.
        const std::int64_t height = static_cast<std::int32_t>(little(bytes, 22, 4));
        return {PictureFormat::Bmp, little(bytes, 18, 4), static_cast<std::uint64_t>(std::abs(height))};
    }
    if (bytes.starts_with("RIFF") && bytes.size() > 16 && bytes.substr(8, 4) == "WEBP") {
        return webpHeader(bytes, file);
    }
    if (bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv)) {
        // OpenCV turns a TIFF upright by itself.
        return {PictureFormat::Tiff, tiffTag(bytes, 256), tiffTag(bytes, 257)};
    }
    if (bytes.size() > 12 && bytes.substr(4, 4) == "ftyp") {
        return heifHeader(bytes, file);
    }
    throw InputError(file, bytes.empty() ? "is empty"
                                         : "is not a JPEG, PNG, GIF, BMP, WebP, TIFF, HEIC or AVIF picture");
}

} // namespace

PictureHeader readPictureHeader(std::string_view bytes, const fs::path& file) {
    const PictureHeader header = parseHeader(bytes, file);
    if (header.width == 0 || header.height == 0) {
        throw InputError(file, "is cut short or damaged: it states no size");
    }
    if (header.width * header.height > mostPixels) {
        throw InputError(file, fmt::format("has {} x {} pixels, above the limit of {} million", header.width,
                                           header.height, mostPixels / 1'000'000));
    }
    return header;
}

int exifOrientation(std::string_view exif) {
    const std::uint64_t value = tiffTag(exif.substr(exif.starts_with(exifMark) ? exifMark.size() : 0), 0x112);
    return value >= 1 && value <= 8 ? static_cast<int>(value) : 1;
}

} // namespace crosscap
