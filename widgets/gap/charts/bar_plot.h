#pragma once

#include "gap/charts/painted_plot.h"

#include <cmath>

namespace crosscap {

/// Labelled horizontal bars that start at 0.
class BarPlot : public PaintedPlot {
public:
    struct Bar {
        QString label;
        double value = 0;
        QColor color;
        double low = NAN; ///< of a 95% interval, if it has one
        double high = NAN;
    };

    using PaintedPlot::PaintedPlot;

    /// `quantity` says what the bars measure. Those that do not fit are left out of the picture, from the
    /// end. The scale reaches at least to `fullScale`.
    void setBars(const QString& quantity, std::vector<Bar> bars, double fullScale = 0);

    NumberTable numbers() const override;

protected:
    void paint(QPainter& painter, const QRectF& area) override;

private:
    QString quantity_;
    std::vector<Bar> bars_;
    double fullScale_ = 0;
};

} // namespace crosscap
