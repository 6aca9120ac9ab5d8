#include "data/pictures/picture_file.h"

#include "data/pictures/tiff_file.h"
#include "support/error.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <vips/vips8>

#include <algorithm>
#include <cstring>
#include <map>

namespace crosscap {
namespace {

using vips::VImage;

enum class PictureFormat { Jpeg, Png, Gif, WebP, Tiff, Heif, Bmp };

constexpr std::string_view jpegEnd = "\xFF\xD9";
constexpr std::string_view gifEnd("\0;", 2);
constexpr const char* tiffLoader = "tiffload_buffer";
/// For BMP alone: after a TIFF, ImageMagick leaves libtiff with handlers that crash.
constexpr const char* magickLoader = "magickload_buffer";

/// libvips also opens PDF, SVG and all that ImageMagick knows, which a stranger's data set must not reach.
std::pair<PictureFormat, std::string> formatAndLoader(std::string_view bytes, const fs::path& file) {
    if (bytes.starts_with("BM")) {
        return {PictureFormat::Bmp, magickLoader};
    }
    for (const auto& [format, loader] : {std::pair{PictureFormat::Jpeg, "jpegload_buffer"},
                                         {PictureFormat::Png, "pngload_buffer"},
                                         {PictureFormat::Gif, "gifload_buffer"},
                                         {PictureFormat::WebP, "webpload_buffer"},
                                         {PictureFormat::Heif, "heifload_buffer"},
                                         {PictureFormat::Tiff, tiffLoader}}) {
        if (vips_type_find("VipsForeignLoad", loader) != 0 &&
            vips_foreign_is_a_buffer(loader, bytes.data(), bytes.size()) != 0) {
            return {format, loader};
        }
    }
    vips_error_clear();
    throw InputError(file, bytes.empty() ? "is empty"
                                         : "is not a JPEG, PNG, GIF, BMP, WebP, TIFF, HEIC or AVIF picture");
}

VImage loaded(const std::string& loader, std::string_view bytes, vips::VOption* options) {
    VipsBlob* blob = vips_blob_new(nullptr, bytes.data(), bytes.size());
    options->set("buffer", blob);
    vips_area_unref(VIPS_AREA(blob));
    // Later versions fill a TIFF's missing strips with black, unless they are to fail on any error.
    const VipsFailOn failOn = loader == tiffLoader ? VIPS_FAIL_ON_ERROR : VIPS_FAIL_ON_TRUNCATED;
    VImage image;
    VImage::call(loader.c_str(),
                 options->set("access", VIPS_ACCESS_SEQUENTIAL)->set("fail_on", failOn)->set("out", &image));
    return image;
}

/// On this thread, since callers already give each core a picture. Other types than bytes become floats,
/// except that unsigned 16 bits stay.
cv::Mat pixelsOf(VImage image) {
    const int depth = image.format() == VIPS_FORMAT_UCHAR    ? CV_8U
                      : image.format() == VIPS_FORMAT_USHORT ? CV_16U
                                                             : CV_32F;
    if (depth == CV_32F) {
        image = image.cast(VIPS_FORMAT_FLOAT);
    }
    cv::Mat pixels(image.height(), image.width(), CV_MAKETYPE(depth, image.bands()));
    const std::unique_ptr<VipsRegion, void (*)(void*)> region(vips_region_new(image.get_image()),
                                                              g_object_unref);
    constexpr int stripRows = 16;
    for (int top = 0; top < pixels.rows; top += stripRows) {
        const VipsRect strip{0, top, pixels.cols, std::min(stripRows, pixels.rows - top)};
        if (!region || vips_region_prepare(region.get(), &strip) != 0) {
            throw vips::VError();
        }
        for (int row = top; row < top + strip.height; ++row) {
            std::memcpy(pixels.ptr(row), VIPS_REGION_ADDR(region, 0, row), pixels.step[0]);
        }
    }
    return pixels;
}

int numberOf(const VImage& image, const char* field, int otherwise) {
    return image.get_typeof(field) != 0 ? image.get_int(field) : otherwise;
}

/// Zeros decode too, and an unfinished download has them in place of its end.
std::string_view withoutPadding(std::string_view jpeg) {
    constexpr std::size_t leastPadding = 32;
    const std::size_t end = jpeg.find_last_not_of('\0') + 1;
    // In a JPEG's data, a zero belongs to any FF before it.
    return jpeg.size() - end < leastPadding ? jpeg : jpeg.substr(0, end + (jpeg[end - 1] == '\xFF' ? 1 : 0));
}

/// libvips shows an animation's unfinished frame without a word. Some writers omit the last byte, or add a
/// few.
bool hasGifEnd(std::string_view gif) {
    constexpr std::size_t mostAdded = 256;
    return gif.ends_with('\0') ||
           gif.find(gifEnd, gif.size() - std::min(gif.size(), mostAdded)) != std::string_view::npos;
}

} // namespace

void startVips() {
    [[maybe_unused]] static const bool started = [] {
        const auto toLog = [](const char*, GLogLevelFlags, const char* message, void*) {
            spdlog::debug("libvips: {}", message);
        };
        g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, toLog, nullptr);
        if (VIPS_INIT("crosscap") != 0) {
            throw std::runtime_error(vips::VError().what());
        }
        vips_cache_set_max(0); // it would keep pointers into files that are no longer mapped
        vips_concurrency_set(1);
        return true;
    }();
}

struct PictureFile::State {
    std::string_view bytes;
    fs::path file;
    PictureFormat format = PictureFormat::Jpeg;
    std::string loader;
    VImage header;
    TiffTags tiff;

    [[noreturn]] void refuse() const {
        spdlog::debug("{}: {}", file.string(), vips_error_buffer());
        vips_error_clear();
        throw InputError(file, format == PictureFormat::Tiff
                                   ? "is truncated, damaged or a rare kind of TIFF, and cannot be decoded"
                                   : "is truncated or damaged, and cannot be decoded");
    }

    Samples samplesOf(VImage image) const {
        Samples samples{.noData = tiff.noData, .orientation = numberOf(header, VIPS_META_ORIENTATION, 1)};
        if (image.coding() != VIPS_CODING_NONE || image.interpretation() == VIPS_INTERPRETATION_LABS) {
            image = image.colourspace(VIPS_INTERPRETATION_sRGB);
        }
        const int inks = image.interpretation() == VIPS_INTERPRETATION_CMYK ? 4 : 3;
        // A TIFF's further bands are measurements, such as infrared, unless it says that one is transparency.
        const bool hasAlpha = format == PictureFormat::Tiff
                                  ? tiff.alphaBand && *tiff.alphaBand < image.bands()
                                  : image.bands() == 2 || image.bands() > inks;
        const int alphaBand = tiff.alphaBand.value_or(image.bands() - 1);
        const int colours = (hasAlpha ? alphaBand : image.bands()) >= inks ? inks : 1;
        if (!hasAlpha) {
            samples.colour = pixelsOf(colours == image.bands()
                                          ? image
                                          : image.extract_band(0, VImage::option()->set("n", colours)));
            return samples;
        }
        // All at once, since a file is read only from top to bottom.
        const cv::Mat bands = pixelsOf(image.extract_band(0, VImage::option()->set("n", alphaBand + 1)));
        samples.colour.create(bands.size(), CV_MAKETYPE(bands.depth(), colours));
        constexpr std::array samePlaces{0, 0, 1, 1, 2, 2, 3, 3};
        cv::mixChannels(&bands, 1, &samples.colour, 1, samePlaces.data(), colours);
        cv::extractChannel(bands, samples.alpha, alphaBand);
        return samples;
    }

    Samples decodeTiffValues() const {
        const int bands = std::min(header.bands(), std::max(3, tiff.alphaBand.value_or(0) + 1));
        std::vector<char> pixels = readTiffValues(bytes, bands);
        if (pixels.size() != VIPS_IMAGE_SIZEOF_IMAGE(header.get_image()) / header.bands() * bands) {
            refuse();
        }
        return samplesOf(VImage::new_from_memory(pixels.data(), pixels.size(), header.width(),
                                                 header.height(), bands, header.format()));
    }

    Samples decodeJpeg(int shrink) const {
        const auto decoded = [&](std::string_view jpeg) {
            return samplesOf(loaded(loader, jpeg, VImage::option()->set("shrink", shrink)));
        };
        try {
            return decoded(bytes);
        } catch (const vips::VError&) {
            vips_error_clear();
        }
        // If only its end marker is missing, no pixel depends on what follows its data.
        const auto endedWith = [&](char filler) {
            return std::string(bytes).append(64, filler).append(jpegEnd);
        };
        Samples samples = decoded(endedWith('\x00'));
        if (cv::norm(samples.colour, decoded(endedWith('\xB5')).colour, cv::NORM_INF) > 0) {
            throw InputError(file, "is truncated");
        }
        return samples;
    }
};

PictureFile::PictureFile(std::string_view bytes, fs::path file)
    : state_(std::make_unique<State>(State{bytes, std::move(file)})) {
    constexpr std::size_t largest = std::size_t{1} << 30U;
    constexpr std::int64_t mostPixels = 250'000'000;
    constexpr std::int64_t mostAnimationPixels = 4'000'000'000;
    State& state = *state_;
    if (bytes.size() > largest) {
        throw InputError(state.file,
                         fmt::format("has {} bytes, above the limit of {}", bytes.size(), largest));
    }
    startVips();
    std::tie(state.format, state.loader) = formatAndLoader(bytes, state.file);
    if (state.format == PictureFormat::Jpeg) {
        state.bytes = withoutPadding(bytes);
    } else if (state.format == PictureFormat::Tiff) {
        state.tiff = readTiffTags(bytes);
    }
    try {
        const TiffTags& tiff = state.tiff;
        state.header = tiff.hasOddNumbers ? VImage::black(tiff.width, tiff.height,
                                                          VImage::option()->set("bands", tiff.bands))
                                                .cast(VIPS_FORMAT_FLOAT)
                                          : loaded(state.loader, state.bytes, VImage::option());
    } catch (const vips::VError&) {
        state.refuse();
    }
    if (state.format == PictureFormat::Gif && !hasGifEnd(bytes)) {
        state.refuse();
    }
    const std::int64_t pixels = std::int64_t{state.header.width()} * state.header.height();
    if (pixels > mostPixels) {
        throw InputError(state.file,
                         fmt::format("has {} x {} pixels, above the limit of {} million",
                                     state.header.width(), state.header.height(), mostPixels / 1'000'000));
    }
    if (pixels * frames() > mostAnimationPixels) {
        throw InputError(state.file, fmt::format("is above the limit of {} million pixels in all its frames",
                                                 mostAnimationPixels / 1'000'000));
    }
}

PictureFile::~PictureFile() = default;

int PictureFile::longerSide() const {
    return std::max(state_->header.width(), state_->header.height());
}

int PictureFile::frames() const {
    const bool moves = state_->format == PictureFormat::Gif || state_->format == PictureFormat::WebP;
    return moves ? std::max(numberOf(state_->header, VIPS_META_N_PAGES, 1), 1) : 1;
}

std::string PictureFile::profile() const {
    if (state_->header.get_typeof(VIPS_META_ICC_NAME) == 0) {
        return "";
    }
    std::size_t size = 0;
    const void* start = state_->header.get_blob(VIPS_META_ICC_NAME, &size);
    return {static_cast<const char*>(start), size};
}

bool PictureFile::holdsDisplayValues() const {
    const VImage& header = state_->header;
    const bool hasFurtherBands = state_->format == PictureFormat::Tiff && header.bands() != 3 &&
                                 (header.bands() != 1 || state_->tiff.noData);
    return header.format() == VIPS_FORMAT_UCHAR && header.interpretation() != VIPS_INTERPRETATION_CMYK &&
           !hasFurtherBands;
}

bool PictureFile::isKnownToBeWhole() const {
    static const std::map<PictureFormat, std::string_view> ends{
        {PictureFormat::Jpeg, jpegEnd},
        {PictureFormat::Png, "IEND\xAE\x42\x60\x82"},
        {PictureFormat::Gif, gifEnd},
        {PictureFormat::WebP, ""}}; // its header tells
    return ends.contains(state_->format) && state_->bytes.ends_with(ends.at(state_->format));
}

Samples PictureFile::decode(int frame, int shrink) const {
    const State& state = *state_;
    try {
        Samples samples = state.format == PictureFormat::Jpeg ? state.decodeJpeg(shrink)
                          : state.tiff.hasPlanes || state.tiff.hasOddNumbers
                              ? state.decodeTiffValues()
                              : state.samplesOf(loaded(state.loader, state.bytes,
                                                       frame > 0 ? VImage::option()->set("page", frame)
                                                                 : VImage::option()));
        samples.profile = profile();
        return samples;
    } catch (const vips::VError&) {
        state.refuse();
    }
}

std::string codecVersions() {
    startVips();
    const auto has = [](const char* loader) {
        return vips_type_find("VipsForeignLoad", loader) != 0 ? "" : "no ";
    };
    return fmt::format("libvips {} ({}HEIC and AVIF, {}BMP, {}colour profiles)", vips_version_string(),
                       has("heifload_buffer"), has(magickLoader), vips_icc_present() != 0 ? "" : "no ");
}

} // namespace crosscap
