#pragma once

#include "data/pictures/picture_file.h"

namespace crosscap {

/// The colour bands in 8 bits. Deeper values that fill a usual range, as a photograph's do, are scaled from
/// that. Others are measurements, and are stretched between percentiles, without those that stand for no
/// data.
cv::Mat asBytes(const Samples& samples);

} // namespace crosscap
