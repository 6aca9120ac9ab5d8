#include "data/pictures/jpeg_writer.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace crosscap {

std::string encodeJpeg(const Image& image) {
    cv::Mat bgr;
    cv::cvtColor(cv::Mat(image.pixels).reshape(3, image.height), bgr, cv::COLOR_RGB2BGR);
    std::vector<std::uint8_t> bytes;
    cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, 92});
    return {bytes.begin(), bytes.end()};
}

} // namespace crosscap
