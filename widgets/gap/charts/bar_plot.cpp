#include "gap/charts/bar_plot.h"

namespace crosscap {

void BarPlot::setBars(const QString& quantity, std::vector<Bar> bars, double fullScale) {
    fullScale_ = fullScale;
    quantity_ = quantity;
    bars_ = std::move(bars);
    refresh();
}

NumberTable BarPlot::numbers() const {
    NumberTable table{{"label", quantity_, "low", "high"}, {}};
    for (const Bar& bar : bars_) {
        table.rows.push_back({bar.label, bar.value, bar.low, bar.high});
    }
    return table;
}

void BarPlot::paint(QPainter& painter, const QRectF& area) {
    if (bars_.empty()) {
        return;
    }
    const QFontMetricsF metrics(painter.font());
    QRectF room = area.adjusted(10, 8, -10, -8);
    painter.setPen(mutedInk());
    drawElided(painter, {room.topLeft(), QSizeF(room.width(), metrics.height())}, Qt::AlignLeft, quantity_);
    room.setTop(room.top() + metrics.height() + 6);
    const double pitch = std::clamp(room.height() / static_cast<double>(bars_.size()), metrics.height() + 2,
                                    2.4 * metrics.height());
    const auto fitting = static_cast<std::size_t>(std::max(0.0, room.height() / pitch + 0.01));
    const std::span shown(bars_.data(), std::min(bars_.size(), fitting));

    double labelWidth = 0;
    double least = 0;
    double most = std::max(fullScale_, 1e-12);
    for (const Bar& bar : shown) {
        labelWidth = std::max(labelWidth, metrics.horizontalAdvance(bar.label) + 2);
        least = std::fmin(least, std::fmin(bar.value, bar.low));
        most = std::fmax(most, std::fmax(bar.value, bar.high));
    }
    labelWidth = std::min(labelWidth, room.width() * 0.45);
    const double numberWidth = metrics.horizontalAdvance("-0.0000") + 8;
    const double length = std::max(1.0, room.width() - labelWidth - 8 - numberWidth);
    const auto placeOf = [&](double value) {
        return room.left() + labelWidth + 8 + length * (value - least) / (most - least);
    };

    double top = room.top();
    for (const Bar& bar : shown) {
        const double middle = top + pitch / 2;
        const QRectF body(QPointF(placeOf(0), top + 0.18 * pitch),
                          QPointF(placeOf(bar.value), top + 0.82 * pitch));
        painter.fillRect(body.normalized(), bar.color);
        painter.setPen(QPen(ink(), 1));
        if (!std::isnan(bar.low)) {
            painter.drawLine(QLineF(placeOf(bar.low), middle, placeOf(bar.high), middle));
            for (const double end : {placeOf(bar.low), placeOf(bar.high)}) {
                painter.drawLine(QLineF(end, middle - 3, end, middle + 3));
            }
        }
        drawElided(painter, {room.left(), top, labelWidth, pitch}, Qt::AlignRight, bar.label);
        const double end = placeOf(std::fmax(0, std::fmax(bar.value, bar.high)));
        drawElided(painter, {end + 6, top, numberWidth, pitch}, Qt::AlignLeft,
                   locale().toString(bar.value, 'f', most < 2 ? 3 : 1));
        top += pitch;
    }
}

} // namespace crosscap
