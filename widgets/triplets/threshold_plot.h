#pragma once

#include "analysis/triplets.h"
#include "plots/plot.h"

namespace crosscap {

/// The histogram of similarities, with the negative band and the positive threshold to drag.
class ThresholdPlot : public Plot {
    Q_OBJECT

public:
    explicit ThresholdPlot(QWidget* parent = nullptr);

    /// The share of pairs in each equal part of [0, 1].
    void setHistogram(const std::vector<double>& shares);
    void setThresholds(const Thresholds& thresholds);
    /// Where thresholds differ from anchor to anchor, there are no bands.
    void showBands(bool shown);

Q_SIGNALS:
    /// While the user drags. They are always in the order that LSML accepts.
    void dragged(const crosscap::Thresholds& thresholds);

protected:
    void fitView() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    using Handle = double Thresholds::*;

    /// Null if none is near.
    Handle handleAt(double pixel) const;
    QCPItemRect* addBand(const QColor& color);
    void addLabel(const QString& label, const QColor& color, QCPItemAnchor& corner);

    QCPBars* bars_;
    QCPItemRect* negatives_;
    QCPItemRect* positives_;
    Thresholds thresholds_;
    Handle held_ = nullptr;
    double highest_ = 1; ///< similarity worth showing
};

} // namespace crosscap
