#pragma once

#include "data/image.h"

#include <string>

namespace crosscap {

/// The bytes of a JPEG file that holds the pixels and nothing else.
std::string encodeJpeg(const Image& image, int quality = 92);

} // namespace crosscap
