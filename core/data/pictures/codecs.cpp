#include "data/pictures/codecs.h"

#include <fmt/core.h>
#include <libheif/heif.h>
#include <webp/demux.h>

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <memory>

// clang-format off: libjpeg needs <cstdio> first, and its messages need its main header.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace crosscap {
namespace {

/// With what is transparent shown on white.
Image fromRgba(const std::uint8_t* rows, int width, int height, std::size_t stride) {
    Image image{width, height, {}};
    image.pixels.reserve(std::size_t{3} * width * height);
    for (int row = 0; row < height; ++row) {
        for (const std::uint8_t* pixel = rows + row * stride;
             pixel != rows + row * stride + std::size_t{4} * width; pixel += 4) {
            for (int channel = 0; channel < 3; ++channel) {
                image.pixels.push_back(255 - ((255 - pixel[channel]) * pixel[3] + 127) / 255);
            }
        }
    }
    return image;
}

class HeifPicture {
public:
    HeifPicture(std::string_view bytes, const fs::path& file) : file_(file) {
        [[maybe_unused]] static const heif_error loadsItsPlugins = heif_init(nullptr);
        check(
            heif_context_read_from_memory_without_copy(context_.get(), bytes.data(), bytes.size(), nullptr));
        heif_image_handle* primary = nullptr;
        check(heif_context_get_primary_image_handle(context_.get(), &primary));
        handle_.reset(primary);
    }

    PictureHeader header() const {
        return {PictureFormat::Heif, static_cast<std::uint64_t>(heif_image_handle_get_width(handle_.get())),
                static_cast<std::uint64_t>(heif_image_handle_get_height(handle_.get()))};
    }

    Image decode() const {
        heif_image* decoded = nullptr;
        check(heif_decode_image(handle_.get(), &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGBA,
                                nullptr));
        const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner(decoded, heif_image_release);
        int stride = 0;
        const std::uint8_t* rows = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
        return fromRgba(rows, heif_image_get_width(decoded, heif_channel_interleaved),
                        heif_image_get_height(decoded, heif_channel_interleaved), stride);
    }

private:
    void check(const heif_error& error) const {
        if (error.code != heif_error_Ok) {
            throw InputError(file_, fmt::format("cannot be decoded as HEIC or AVIF: {}", error.message));
        }
    }

    const fs::path& file_;
    std::unique_ptr<heif_context, decltype(&heif_context_free)> context_{heif_context_alloc(),
                                                                         heif_context_free};
    std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle_{
        nullptr, heif_image_handle_release};
};

/// libjpeg reports a fault by never returning from its handler.
struct JpegFaults {
    jpeg_error_mgr handlers{};
    std::jmp_buf escape{};
    bool lacksData = false;
    std::size_t spareBytes = 0; ///< between the last pixel and the end
};

/// Reads the header, and hands the decoder to `work`, which must own nothing when it calls libjpeg. Gives
/// nothing after an error.
template <class Work>
std::optional<JpegFaults> withJpeg(std::string_view bytes, const Work& work) {
    jpeg_decompress_struct decoder{};
    JpegFaults faults;
    decoder.err = jpeg_std_error(&faults.handlers);
    faults.handlers.error_exit = [](j_common_ptr common) {
        std::longjmp(reinterpret_cast<JpegFaults*>(common->err)->escape, 1);
    };
    faults.handlers.emit_message = [](j_common_ptr common, int level) {
        auto* found = reinterpret_cast<JpegFaults*>(common->err);
        // The end of the file is no fault by itself; wanting data from beyond it is.
        if (common->err->msg_code == JWRN_EXTRANEOUS_DATA) {
            found->spareBytes = common->err->msg_parm.i[0];
        } else if (level < 0 && common->err->msg_code != JWRN_JPEG_EOF) {
            found->lacksData = true;
        }
    };
    if (setjmp(faults.escape) != 0) {
        jpeg_destroy_decompress(&decoder);
        return std::nullopt;
    }
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&decoder, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&decoder, TRUE);
    work(decoder);
    jpeg_destroy_decompress(&decoder);
    return faults;
}

} // namespace

PictureHeader jpegHeader(std::string_view bytes, const fs::path& file) {
    PictureHeader header;
    const auto read = [&](const jpeg_decompress_struct& decoder) {
        header = {PictureFormat::Jpeg, decoder.image_width, decoder.image_height};
        for (jpeg_saved_marker_ptr marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            header.orientation = data.starts_with(exifMark) ? exifOrientation(data) : header.orientation;
        }
        // Cameras put other data after the end marker, and a thumbnail with its own before the pixels.
        const std::string_view pixels =
            bytes.substr(bytes.size() - std::min(decoder.src->bytes_in_buffer, bytes.size()));
        header.reachesItsEnd = pixels.rfind("\xFF\xD9") != std::string_view::npos;
    };
    if (!withJpeg(bytes, read)) {
        throw InputError(file, "is a JPEG that is cut short, damaged, or of more than 8 bits");
    }
    return header;
}

PictureHeader webpHeader(std::string_view bytes, const fs::path& file) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data), WebPDemuxDelete);
    if (!chunks) {
        throw InputError(file, "is a WebP that is cut short or damaged");
    }
    PictureHeader header{PictureFormat::WebP, WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_WIDTH),
                         WebPDemuxGetI(chunks.get(), WEBP_FF_CANVAS_HEIGHT)};
    header.animated = (WebPDemuxGetI(chunks.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) != 0;
    if (WebPChunkIterator exif; WebPDemuxGetChunk(chunks.get(), "EXIF", 1, &exif) != 0) {
        header.orientation =
            exifOrientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
        WebPDemuxReleaseChunkIterator(&exif);
    }
    return header;
}

PictureHeader heifHeader(std::string_view bytes, const fs::path& file) {
    return HeifPicture(bytes, file).header();
}

Image decodeHeif(std::string_view bytes, const fs::path& file) {
    return HeifPicture(bytes, file).decode();
}

std::vector<Image> decodeAnimatedWebP(std::string_view bytes, int maxFrames, const fs::path& file) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
        WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
    WebPAnimInfo about{};
    const auto require = [&](bool sound) {
        if (!sound) {
            throw InputError(file, "is an animated WebP that is damaged or too long");
        }
    };
    require(decoder && WebPAnimDecoderGetInfo(decoder.get(), &about) != 0 && about.frame_count > 0 &&
            std::uint64_t{about.canvas_width} * about.canvas_height <=
                mostAnimationPixels / about.frame_count);
    const std::size_t wanted = std::min<std::size_t>(about.frame_count, std::max(maxFrames, 1));
    std::vector<Image> frames;
    for (std::size_t index = 0; frames.size() < wanted; ++index) {
        std::uint8_t* canvas = nullptr;
        int time = 0;
        require(WebPAnimDecoderGetNext(decoder.get(), &canvas, &time) != 0);
        if (index == frames.size() * about.frame_count / wanted) {
            frames.push_back(fromRgba(canvas, static_cast<int>(about.canvas_width),
                                      static_cast<int>(about.canvas_height),
                                      std::size_t{4} * about.canvas_width));
        }
    }
    return frames;
}

bool holdsEveryPixel(std::string_view jpeg) {
    bool refined = true;
    const std::optional<JpegFaults> faults = withJpeg(jpeg, [&](jpeg_decompress_struct& decoder) {
        jpeg_read_coefficients(&decoder);
        // A progressive file may also end between two of its scans.
        for (int component = 0; decoder.coef_bits != nullptr && component < decoder.num_components;
             ++component) {
            refined = refined && std::ranges::all_of(decoder.coef_bits[component],
                                                     [](int missing) { return missing == 0; });
        }
    });
    if (!faults || faults->lacksData || !refined) {
        return false;
    }
    // Zeros also decode, and an unfinished download leaves them in place of its end.
    const std::string_view used = jpeg.substr(0, jpeg.size() - faults->spareBytes);
    return !used.ends_with(std::string(32, '\0'));
}

std::string codecVersions() {
    const auto has = [](heif_compression_format format) {
        return heif_have_decoder_for_format(format) != 0 ? "" : "no ";
    };
    return fmt::format("libheif {} ({}HEIC, {}AVIF), libwebp {}.{}", heif_get_version(),
                       has(heif_compression_HEVC), has(heif_compression_AV1), WebPGetDemuxVersion() >> 16,
                       (WebPGetDemuxVersion() >> 8) & 0xFF);
}

} // namespace crosscap
