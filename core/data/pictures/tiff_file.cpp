#include "data/pictures/tiff_file.h"

#include "support/strings.h"

#include <opencv2/core.hpp>
#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>

namespace crosscap {
namespace {

struct TiffCursor {
    std::string_view bytes;
    toff_t place = 0;

    static TiffCursor& of(thandle_t handle) { return *static_cast<TiffCursor*>(handle); }

    static tmsize_t read(thandle_t handle, void* buffer, tmsize_t size) {
        auto& [bytes, place] = of(handle);
        const std::size_t count =
            bytes.copy(static_cast<char*>(buffer), size, std::min<toff_t>(place, bytes.size()));
        place += count;
        return static_cast<tmsize_t>(count);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        auto& [bytes, place] = of(handle);
        place = offset + (whence == SEEK_CUR ? place : whence == SEEK_END ? bytes.size() : 0);
        return place;
    }

    /// Null if it is no TIFF. It reads through this cursor.
    std::unique_ptr<TIFF, decltype(&TIFFClose)> open() {
        return {TIFFClientOpen(
                    "picture", "rm", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
                    seek, [](thandle_t) { return 0; },
                    [](thandle_t handle) { return toff_t{of(handle).bytes.size()}; }, nullptr, nullptr),
                TIFFClose};
    }
};

std::uint32_t longTag(TIFF* tiff, std::uint32_t tag) {
    std::uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

std::uint16_t shortTag(TIFF* tiff, std::uint32_t tag) {
    std::uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

bool isInPlanes(TIFF* tiff) {
    return shortTag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
}

bool isPacked(int bits) {
    return bits > 8 && bits < 16;
}

/// Into 16 bits each. Every row begins with a new byte.
std::vector<char> unpacked(const std::vector<char>& block, std::size_t valuesInRow, int bits) {
    const std::size_t rowSize = (valuesInRow * bits + 7) / 8;
    const std::size_t count = block.size() / rowSize * valuesInRow;
    std::vector<char> bytes(count * sizeof(std::uint16_t));
    for (std::size_t place = 0; place < count; ++place) {
        const std::size_t first = place / valuesInRow * rowSize * 8 + place % valuesInRow * bits;
        std::uint16_t value = 0;
        for (std::size_t bit = first; bit < first + bits; ++bit) {
            value = 2 * value + (static_cast<unsigned char>(block[bit / 8]) >> (7 - bit % 8)) % 2;
        }
        std::memcpy(&bytes[place * sizeof(value)], &value, sizeof(value));
    }
    return bytes;
}

bool hasOddNumbers(TIFF* tiff) {
    const int bits = shortTag(tiff, TIFFTAG_BITSPERSAMPLE);
    const int kind = shortTag(tiff, TIFFTAG_SAMPLEFORMAT);
    return isPacked(bits) || (bits == 64 && kind <= SAMPLEFORMAT_IEEEFP) ||
           (bits == 16 && kind == SAMPLEFORMAT_IEEEFP);
}

/// Of a TIFF that hasOddNumbers.
std::vector<char> asFloats(std::vector<char> values, TIFF* tiff) {
    const int bits = shortTag(tiff, TIFFTAG_BITSPERSAMPLE);
    const int size = (bits + 7) / 8;
    const int count = static_cast<int>(values.size() / size);
    std::vector<char> bytes(count * sizeof(float));
    cv::Mat1f floats(1, count, reinterpret_cast<float*>(bytes.data()));
    if (isPacked(bits) || shortTag(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) {
        cv::Mat(1, count,
                isPacked(bits) ? CV_16U
                : size == 2    ? CV_16F
                               : CV_64F,
                values.data())
            .convertTo(floats, CV_32F);
    } else {
        std::copy_n(reinterpret_cast<const std::int64_t*>(values.data()), count, floats.begin());
    }
    return bytes;
}

std::optional<double> noDataOf(TIFF* tiff) {
    // libtiff gives a tag that it does not know as a counted list.
    const TIFFField* field = TIFFFindField(tiff, TIFFTAG_GDAL_NODATA, TIFF_ASCII);
    std::uint32_t count = 0;
    const char* text = nullptr;
    if (field == nullptr ||
        (TIFFFieldPassCount(field) != 0 ? TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &count, &text)
                                        : TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &text)) == 0 ||
        text == nullptr) {
        return std::nullopt;
    }
    const std::string_view value = TIFFFieldPassCount(field) != 0 ? std::string_view(text, count) : text;
    return parseReal(trimmed(value.substr(0, value.find('\0'))));
}

} // namespace

TiffTags readTiffTags(std::string_view bytes) {
    TiffCursor cursor{bytes};
    const auto tiff = cursor.open();
    if (!tiff) {
        return {};
    }
    const int bands = shortTag(tiff.get(), TIFFTAG_SAMPLESPERPIXEL);
    const int bits = shortTag(tiff.get(), TIFFTAG_BITSPERSAMPLE);
    const int colours = shortTag(tiff.get(), TIFFTAG_PHOTOMETRIC);
    const bool isPlain = (bits % 8 == 0 || isPacked(bits)) &&
                         (colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_RGB);
    TiffTags tags{.width = cv::saturate_cast<int>(std::int64_t{longTag(tiff.get(), TIFFTAG_IMAGEWIDTH)}),
                  .height = cv::saturate_cast<int>(std::int64_t{longTag(tiff.get(), TIFFTAG_IMAGELENGTH)}),
                  .bands = bands,
                  .noData = noDataOf(tiff.get()),
                  .hasPlanes = isPlain && bands > 1 && isInPlanes(tiff.get()),
                  .hasOddNumbers = isPlain && hasOddNumbers(tiff.get())};
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (int extra = 0; extra < count && !tags.alphaBand; ++extra) {
        if (kinds[extra] == EXTRASAMPLE_ASSOCALPHA || kinds[extra] == EXTRASAMPLE_UNASSALPHA) {
            tags.alphaBand = bands - count + extra;
        }
    }
    return tags;
}

std::vector<char> readTiffValues(std::string_view bytes, int bands) {
    constexpr std::size_t mostValues = std::numeric_limits<int>::max();
    TiffCursor cursor{bytes};
    const auto opened = cursor.open();
    TIFF* const tiff = opened.get();
    const bool isTiled = TIFFIsTiled(tiff) != 0;
    const int bits = shortTag(tiff, TIFFTAG_BITSPERSAMPLE);
    const std::size_t valueSize = (bits + 7) / 8;
    const std::size_t width = longTag(tiff, TIFFTAG_IMAGEWIDTH);
    const std::size_t height = longTag(tiff, TIFFTAG_IMAGELENGTH);
    const std::size_t blockWidth = isTiled ? longTag(tiff, TIFFTAG_TILEWIDTH) : width;
    const std::size_t blockHeight = longTag(tiff, isTiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const int blockBands = isInPlanes(tiff) ? 1 : shortTag(tiff, TIFFTAG_SAMPLESPERPIXEL);
    const tmsize_t blockSize = isTiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (blockSize <= 0 || std::cmp_greater(blockSize, mostValues) || width * height * bands > mostValues) {
        return {};
    }
    std::vector<char> values(width * height * bands * valueSize);
    const auto copyBlock = [&](int band, std::size_t left, std::size_t top) {
        std::vector<char> block(blockSize);
        const tmsize_t read =
            isTiled ? TIFFReadTile(tiff, block.data(), left, top, 0, band)
                    : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, band), block.data(), blockSize);
        if (isPacked(bits)) {
            block = unpacked(block, blockWidth * blockBands, bits);
        }
        for (std::size_t y = top; y < std::min(top + blockHeight, height); ++y) {
            for (std::size_t x = left; x < std::min(left + blockWidth, width); ++x) {
                std::memcpy(&values[((y * width + x) * bands + band) * valueSize],
                            &block[((y - top) * blockWidth + x - left) * blockBands * valueSize],
                            std::min(bands, blockBands) * valueSize);
            }
        }
        return read >= 0;
    };
    for (int band = 0; band < bands; band += blockBands) {
        for (std::size_t top = 0; top < height; top += blockHeight) {
            for (std::size_t left = 0; left < width; left += blockWidth) {
                if (!copyBlock(band, left, top)) {
                    return {};
                }
            }
        }
    }
    return hasOddNumbers(tiff) ? asFloats(std::move(values), tiff) : std::move(values);
}

} // namespace crosscap
