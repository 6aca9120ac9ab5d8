#pragma once

#include "plots/plot.h"

namespace crosscap {

/// A plot without axes that paints itself, on screen and in exported figures alike.
class PaintedPlot : public Plot {
public:
    explicit PaintedPlot(const QString& name);

protected:
    virtual void paint(QPainter& painter, const QRectF& area) = 0;
    /// What follows the pointer and the focus. It is redrawn without the rest, and never exported.
    virtual void paintOverlay(QPainter& /*painter*/, const QRectF& /*area*/) {}
    void updateOverlay();

    QColor ink() const { return colors().color(QPalette::Text); }
    QColor mutedInk() const { return colors().color(QPalette::PlaceholderText); }
    QColor paper() const { return colors().color(QPalette::Base); }
    QFont smallFont() const;

    /// One plain line, cut short where it does not fit.
    static void drawElided(QPainter& painter, const QRectF& box, Qt::Alignment alignment,
                           const QString& text);

    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    class Canvas;
};

} // namespace crosscap
