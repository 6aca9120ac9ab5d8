#pragma once

#include <QImage>

#include <span>

class QPainter;

namespace crosscap {

struct Dot {
    float x = 0;
    float y = 0;
    QRgb color = 0; ///< its alpha counts
};

/// Paints the dots in order, within `area`. It blends them into one image of `pixelRatio` by itself, since
/// QPainter takes far too long over a hundred thousand circles.
void paintDots(QPainter& painter, const QRectF& area, std::span<const Dot> dots, double radius,
               double pixelRatio);

/// The same as circles, for a figure that can be edited and enlarged.
void paintDotsAsShapes(QPainter& painter, std::span<const Dot> dots, double radius);

} // namespace crosscap
