#pragma once

#include <QColor>

namespace crosscap {

// Purple against brown is safe for the colour-blind, and neither is a domain's colour.
inline constexpr QColor positiveColor(0x85, 0x66, 0xD9);
inline constexpr QColor negativeColor(0xA8, 0x6A, 0x3D);

} // namespace crosscap
