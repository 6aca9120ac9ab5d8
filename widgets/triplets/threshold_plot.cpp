#include "triplets/threshold_plot.h"

#include "triplets/partner_colors.h"

namespace crosscap {
namespace {

constexpr double grain = 0.001;
constexpr double smallestShare = 1e-3; // per cent

} // namespace

ThresholdPlot::ThresholdPlot(QWidget* parent)
    : Plot(tr("Similarities between samples"), parent), bars_(new QCPBars(xAxis, yAxis)),
      negatives_(addBand(negativeColor)), positives_(addBand(positiveColor)) {
    // The band of negatives is often narrower than its name.
    addLabel(tr("← Negatives"), negativeColor, *negatives_->topRight);
    addLabel(tr("Positives"), positiveColor, *positives_->topLeft);
    showBands(true);
    yAxis->setLabel(tr("% of pairs"));
    // Positives are rare, and would not show on a linear scale.
    yAxis->setScaleType(QCPAxis::stLogarithmic);
    yAxis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
    bars_->setName(tr("Pairs"));
    bars_->removeFromLegend();
    bars_->setBaseValue(smallestShare);
    bars_->setPen(Qt::NoPen);
    bars_->setBrush(QColor(0x8a, 0x93, 0x9e));
    setMinimumHeight(150);
}

QCPItemRect* ThresholdPlot::addBand(const QColor& color) {
    auto* band = new QCPItemRect(this);
    band->topLeft->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->bottomRight->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->setPen(QPen(color, 2));
    band->setBrush(QColor(color.red(), color.green(), color.blue(), 40));
    return band;
}

void ThresholdPlot::addLabel(const QString& label, const QColor& color, QCPItemAnchor& corner) {
    auto* text = new QCPItemText(this);
    text->setText(label);
    text->setColor(color);
    text->setFont(font());
    text->setPositionAlignment(Qt::AlignLeft | Qt::AlignTop);
    text->position->setParentAnchor(&corner);
    text->position->setCoords(6, 4);
}

void ThresholdPlot::setHistogram(const std::vector<double>& shares) {
    const double width = 1.0 / static_cast<double>(shares.size());
    bars_->data()->clear();
    bars_->setWidth(width);
    highest_ = 0;
    for (std::size_t bin = 0; bin < shares.size(); ++bin) {
        if (100 * shares[bin] > smallestShare) {
            highest_ = (static_cast<double>(bin) + 1) * width;
            bars_->addData(highest_ - width / 2, 100 * shares[bin]);
        }
    }
    refresh();
}

void ThresholdPlot::setThresholds(const Thresholds& thresholds) {
    thresholds_ = thresholds;
    negatives_->topLeft->setCoords(thresholds.negativeLow, -0.01);
    negatives_->bottomRight->setCoords(thresholds.negativeHigh, 1.01);
    positives_->topLeft->setCoords(thresholds.positive, -0.01);
    positives_->bottomRight->setCoords(2, 1.01);
    refresh();
}

void ThresholdPlot::showBands(bool shown) {
    for (int index = 0; index < itemCount(); ++index) {
        item(index)->setVisible(shown);
    }
    xAxis->setLabel(shown ? tr("Similarity (drag the edges of the bands)") : tr("Similarity"));
}

void ThresholdPlot::fitView() {
    if (held_ == nullptr) {
        xAxis->setRange(-0.01, std::min(std::max(highest_, thresholds_.positive + 0.1), 1.0) + 0.01);
        yAxis->setRange(smallestShare, 500); // above 100 is room for the names
    }
}

ThresholdPlot::Handle ThresholdPlot::handleAt(double pixel) const {
    Handle nearest = nullptr;
    double distance = 8;
    for (const Handle handle : {&Thresholds::positive, &Thresholds::negativeHigh, &Thresholds::negativeLow}) {
        // Where two coincide, the side of the pointer tells them apart.
        const double own = std::abs(xAxis->coordToPixel(thresholds_.*handle) +
                                    (handle == &Thresholds::positive ? 0.5 : 0) - pixel);
        if (own < distance) {
            distance = own;
            nearest = handle;
        }
    }
    return positives_->visible() ? nearest : nullptr;
}

void ThresholdPlot::mousePressEvent(QMouseEvent* event) {
    held_ = event->button() == Qt::LeftButton ? handleAt(event->position().x()) : nullptr;
    Plot::mousePressEvent(event);
}

void ThresholdPlot::mouseMoveEvent(QMouseEvent* event) {
    if (held_ == nullptr) {
        setCursor(handleAt(event->position().x()) != nullptr ? Qt::SplitHCursor : Qt::ArrowCursor);
        Plot::mouseMoveEvent(event);
        return;
    }
    const auto [low, high] = held_ == &Thresholds::negativeLow
                                 ? std::pair(0.0, thresholds_.negativeHigh - grain)
                             : held_ == &Thresholds::negativeHigh
                                 ? std::pair(thresholds_.negativeLow + grain, thresholds_.positive)
                                 : std::pair(thresholds_.negativeHigh, 1.0);
    Thresholds moved = thresholds_;
    moved.*held_ =
        std::round(std::clamp(xAxis->pixelToCoord(event->position().x()), low, std::max(low, high)) * 1000) /
        1000;
    setThresholds(moved);
    Q_EMIT dragged(moved);
}

void ThresholdPlot::mouseReleaseEvent(QMouseEvent* event) {
    held_ = nullptr;
    Plot::mouseReleaseEvent(event);
    refresh();
}

} // namespace crosscap
