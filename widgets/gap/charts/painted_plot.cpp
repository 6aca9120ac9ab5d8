#include "gap/charts/painted_plot.h"

namespace crosscap {

class PaintedPlot::Canvas : public QCPLayerable {
public:
    Canvas(PaintedPlot& plot, bool overlay)
        : QCPLayerable(&plot, overlay ? "overlay" : "main"), plot_(plot), overlay_(overlay) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override {
        painter->setRenderHint(QPainter::Antialiasing);
    }

    void draw(QCPPainter* painter) override {
        painter->setFont(plot_.font());
        if (!overlay_) {
            plot_.paint(*painter, plot_.viewport());
        } else if (!plot_.isExporting()) {
            plot_.paintOverlay(*painter, plot_.viewport());
            if (plot_.hasFocus() && plot_.window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
                painter->setPen(plot_.colors().color(QPalette::Link));
                painter->setBrush(Qt::NoBrush);
                painter->drawRect(QRectF(plot_.viewport()).adjusted(0.5, 0.5, -0.5, -1.5));
            }
        }
    }

private:
    PaintedPlot& plot_;
    bool overlay_;
};

PaintedPlot::PaintedPlot(const QString& name) : Plot(name) {
    axisRect()->setVisible(false);
    new Canvas(*this, false);
    new Canvas(*this, true);
}

void PaintedPlot::focusInEvent(QFocusEvent* /*event*/) {
    updateOverlay();
}

void PaintedPlot::focusOutEvent(QFocusEvent* /*event*/) {
    updateOverlay();
}

void PaintedPlot::updateOverlay() {
    if (isVisible()) {
        layer("overlay")->replot();
    }
}

QFont PaintedPlot::smallFont() const {
    QFont small = font();
    small.setPointSizeF(std::max(7.0, font().pointSizeF() * 0.88));
    return small;
}

void PaintedPlot::drawElided(QPainter& painter, const QRectF& box, Qt::Alignment alignment,
                             const QString& text) {
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, qCeil(box.width())));
}

} // namespace crosscap
