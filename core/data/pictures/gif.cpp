#include "data/pictures/gif.h"

#include "data/pictures/header.h"
#include "support/error.h"

#include <fmt/core.h>
#include <gif_lib.h>

#include <algorithm>
#include <memory>

namespace crosscap {
namespace {

constexpr std::uint8_t white = 255;

/// Reads frame after frame. DGifSlurp would hold them all in memory.
class GifStream {
public:
    GifStream(std::string_view bytes, fs::path file)
        : rest_(bytes), file_(std::move(file)), gif_(DGifOpen(&rest_, take, nullptr), close) {
        require(gif_ != nullptr);
    }

    Image blankCanvas() const {
        return {gif_->SWidth, gif_->SHeight,
                std::vector<std::uint8_t>(std::size_t{3} * gif_->SWidth * gif_->SHeight, white)};
    }

    /// Reads up to the pixels of the next frame. False after the last.
    bool nextFrame() {
        control_ = {.TransparentColor = NO_TRANSPARENT_COLOR};
        GifRecordType record = UNDEFINED_RECORD_TYPE;
        // Some encoders leave out the final byte.
        while (!rest_.empty() && record != TERMINATE_RECORD_TYPE) {
            require(DGifGetRecordType(gif_.get(), &record) == GIF_OK);
            if (record == IMAGE_DESC_RECORD_TYPE) {
                require(DGifGetImageHeader(gif_.get()) == GIF_OK && gif_->Image.Width > 0);
                countPixels();
                return true;
            }
            if (record == EXTENSION_RECORD_TYPE) {
                readExtension();
            }
        }
        return false;
    }

    void skipPixels() {
        int codeSize = 0;
        GifByteType* block = nullptr;
        require(DGifGetCode(gif_.get(), &codeSize, &block) == GIF_OK);
        while (block != nullptr) {
            require(DGifGetCodeNext(gif_.get(), &block) == GIF_OK);
        }
    }

    void drawOn(Image& canvas) {
        const GifImageDesc& frame = gif_->Image;
        const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif_->SColorMap;
        require(palette != nullptr);
        using Passes = std::vector<std::pair<int, int>>; // first row, step
        std::vector<GifPixelType> line(frame.Width);
        for (const auto& [first, step] :
             frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
            for (int row = first; row < frame.Height; row += step) {
                require(DGifGetLine(gif_.get(), line.data(), frame.Width) == GIF_OK);
                for (int column = 0; column < frame.Width; ++column) {
                    const int index = line[column];
                    if (index != control_.TransparentColor && index < palette->ColorCount) {
                        paint(canvas, column, row, palette->Colors[index]);
                    }
                }
            }
        }
    }

    void eraseFrom(Image& canvas) const {
        for (int row = 0; row < gif_->Image.Height; ++row) {
            for (int column = 0; column < gif_->Image.Width; ++column) {
                paint(canvas, column, row, {white, white, white});
            }
        }
    }

    int disposal() const { return control_.DisposalMode; }

    void require(bool sound) const {
        if (!sound) {
            throw InputError(file_, "is a GIF that is cut short or damaged");
        }
    }

private:
    static int take(GifFileType* gif, GifByteType* buffer, int size) {
        auto& rest = *static_cast<std::string_view*>(gif->UserData);
        const std::size_t count = rest.copy(reinterpret_cast<char*>(buffer), size);
        rest.remove_prefix(count);
        return static_cast<int>(count);
    }

    static void close(GifFileType* gif) { DGifCloseFile(gif, nullptr); }

    void paint(Image& canvas, int column, int row, GifColorType colour) const {
        const int x = gif_->Image.Left + column;
        const int y = gif_->Image.Top + row;
        if (x < canvas.width && y < canvas.height) {
            std::uint8_t* pixel = &canvas.pixels[3 * (static_cast<std::size_t>(y) * canvas.width + x)];
            pixel[0] = colour.Red;
            pixel[1] = colour.Green;
            pixel[2] = colour.Blue;
        }
    }

    void countPixels() {
        const std::uint64_t frame = static_cast<std::uint64_t>(gif_->Image.Width) * gif_->Image.Height;
        pixels_ += std::max(frame, static_cast<std::uint64_t>(gif_->SWidth) * gif_->SHeight);
        if (frame > mostPixels || pixels_ > mostAnimationPixels) {
            throw InputError(
                file_, fmt::format("is above the limit of {} million pixels a frame or {} million in all",
                                   mostPixels / 1'000'000, mostAnimationPixels / 1'000'000));
        }
    }

    void readExtension() {
        int code = 0;
        GifByteType* block = nullptr;
        require(DGifGetExtension(gif_.get(), &code, &block) == GIF_OK);
        if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
            DGifExtensionToGCB(block[0], block + 1, &control_);
        }
        while (block != nullptr) {
            require(DGifGetExtensionNext(gif_.get(), &block) == GIF_OK);
        }
    }

    std::string_view rest_;
    fs::path file_;
    std::unique_ptr<GifFileType, decltype(&close)> gif_;
    GraphicsControlBlock control_{};
    std::uint64_t pixels_ = 0;
};

} // namespace

std::vector<Image> decodeGif(std::string_view bytes, int maxFrames, const fs::path& file) {
    std::size_t count = 0;
    for (GifStream counter(bytes, file); counter.nextFrame(); ++count) {
        counter.skipPixels();
    }
    GifStream stream(bytes, file);
    stream.require(count > 0);

    const std::size_t wanted = std::min<std::size_t>(count, std::max(maxFrames, 1));
    std::vector<Image> frames;
    Image canvas = stream.blankCanvas();
    for (std::size_t index = 0; frames.size() < wanted && stream.nextFrame(); ++index) {
        Image before = stream.disposal() == DISPOSE_PREVIOUS ? canvas : Image();
        stream.drawOn(canvas);
        if (index == frames.size() * count / wanted) {
            frames.push_back(canvas);
        }
        if (stream.disposal() == DISPOSE_PREVIOUS) {
            canvas = std::move(before);
        } else if (stream.disposal() == DISPOSE_BACKGROUND) {
            stream.eraseFrom(canvas);
        }
    }
    return frames;
}

} // namespace crosscap
