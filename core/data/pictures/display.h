#pragma once

#include "data/pictures/picture_file.h"

namespace crosscap {

/// As a viewer shows them: upright, in 8-bit sRGB, and with what is transparent on white.
Image displayed(const Samples& samples);

/// False for no profile, a damaged one, and sRGB's under any of its names.
bool changesColours(const std::string& profile);

} // namespace crosscap
