#include "data/pictures/jpeg_writer.h"

#include "data/pictures/picture_file.h"

#include <vips/vips8>

namespace crosscap {

std::string encodeJpeg(const Image& image, int quality) {
    using vips::VImage;
    startVips();
    VipsBlob* blob =
        VImage::new_from_memory(const_cast<std::uint8_t*>(image.pixels.data()), image.pixels.size(),
                                image.width, image.height, 3, VIPS_FORMAT_UCHAR)
            .jpegsave_buffer(VImage::option()
                                 ->set("Q", quality)
                                 ->set("strip", true)
                                 ->set("subsample_mode", VIPS_FOREIGN_SUBSAMPLE_ON));
    std::string bytes(static_cast<const char*>(VIPS_AREA(blob)->data), VIPS_AREA(blob)->length);
    vips_area_unref(VIPS_AREA(blob));
    return bytes;
}

} // namespace crosscap
