#include "common/style/colors.h"

#include <QPainter>

#include <array>

namespace crosscap {

QColor seriesColor(std::size_t index) {
    // Okabe and Ito's palette without its yellow and black, which vanish on one background each, and with a
    // purer blue, since on a dark one theirs is close to their green. Then four of Paul Tol's muted scheme.
    static constexpr std::array<QRgb, 10> colors{0x3F74E8, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9,
                                                 0xD55E00, 0x999933, 0xAA4499, 0x44AA99, 0xCC6677};
    const int round = static_cast<int>(index / colors.size() % 3);
    return QColor(colors[index % colors.size()]).darker(100 + 30 * round);
}

QIcon colorDot(const QColor& color) {
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(9, 9, 30, 30);
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128;
}

QColor blended(const QColor& from, const QColor& to, double share) {
    const auto mix = [share](int first, int second) { return qRound(first + (second - first) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor lineColor(const QPalette& palette) {
    return blended(palette.color(QPalette::Window), palette.color(QPalette::Active, QPalette::WindowText),
                   0.13);
}

QColor toneColor(Tone tone, const QPalette& palette) {
    static constexpr std::array<QRgb, 4> onLight{0x1D5FC2, 0x137A4E, 0x946000, 0xBE2F2A};
    static constexpr std::array<QRgb, 4> onDark{0x7DB1FF, 0x5CCB98, 0xEBB850, 0xFF8A80};
    return (isDark(palette) ? onDark : onLight)[static_cast<std::size_t>(tone)];
}

} // namespace crosscap
