#include "gap/maps/dots.h"

#include <QPainter>

#include <cmath>

namespace crosscap {
namespace {

/// One pixel of a dot.
struct Stamp {
    std::ptrdiff_t offset;
    std::uint32_t coverage; ///< 0 to 256
};

std::vector<Stamp> stampsOf(double radius, int reach, int imageWidth) {
    std::vector<Stamp> stamps;
    for (int row = -reach; row <= reach; ++row) {
        for (int column = -reach; column <= reach; ++column) {
            const double coverage = std::clamp(radius + 0.5 - std::hypot(row, column), 0.0, 1.0);
            if (coverage > 0.1) {
                stamps.push_back({std::ptrdiff_t{row} * imageWidth + column,
                                  static_cast<std::uint32_t>(std::lround(256 * coverage))});
            }
        }
    }
    return stamps;
}

} // namespace

void paintDots(QPainter& painter, const QRectF& area, std::span<const Dot> dots, double radius,
               double pixelRatio) {
    // A border as wide as a dot saves testing each pixel against the edges.
    const int reach = qCeil(radius * pixelRatio);
    const QSize inner = (area.size() * pixelRatio).toSize();
    if (inner.isEmpty()) {
        return;
    }
    QImage image(inner + QSize(2 * reach, 2 * reach), QImage::Format_ARGB32_Premultiplied);
    image.fill(0);
    const int width = image.width();
    auto* origin = reinterpret_cast<std::uint32_t*>(image.scanLine(reach)) + reach;
    const std::vector<Stamp> stamps = stampsOf(radius * pixelRatio, reach, width);
    for (const Dot& dot : dots) {
        const auto column = static_cast<int>((dot.x - area.left()) * pixelRatio);
        const auto row = static_cast<int>((dot.y - area.top()) * pixelRatio);
        if (column < 0 || row < 0 || column >= inner.width() || row >= inner.height()) {
            continue;
        }
        std::uint32_t* centre = origin + std::ptrdiff_t{row} * width + column;
        // Two channels share each multiplication.
        constexpr std::uint32_t even = 0x00FF00FF;
        const std::uint32_t redBlue = dot.color & even;
        const std::uint32_t alphaGreen = (dot.color >> 8U & even) | 0x00FF0000U;
        const std::uint32_t opacity = (dot.color >> 24U) + 1;
        for (const Stamp& stamp : stamps) {
            const std::uint32_t over = stamp.coverage * opacity >> 8U;
            std::uint32_t& pixel = centre[stamp.offset];
            pixel = ((redBlue * over + (pixel & even) * (256 - over)) >> 8U & even) |
                    ((alphaGreen * over + (pixel >> 8U & even) * (256 - over)) & ~even);
        }
    }
    painter.drawImage(QRectF(area.topLeft(), QSizeF(inner) / pixelRatio), image,
                      QRectF(QPointF(reach, reach), inner));
}

void paintDotsAsShapes(QPainter& painter, std::span<const Dot> dots, double radius) {
    painter.setPen(Qt::NoPen);
    for (const Dot& dot : dots) {
        painter.setBrush(QColor::fromRgba(dot.color));
        painter.drawEllipse(QPointF(dot.x, dot.y), radius, radius);
    }
}

} // namespace crosscap
