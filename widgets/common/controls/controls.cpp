#include "common/controls/controls.h"

#include "common/style/colors.h"

#include <QPainter>
#include <QScreen>

namespace crosscap {

QPushButton* primaryButton(const QString& text) {
    auto* button = new QPushButton(text);
    button->setProperty("primary", true);
    return button;
}

QScrollArea* verticalScrollArea(QWidget* content) {
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    content->setAutoFillBackground(false);
    area->viewport()->setAutoFillBackground(false);
    return area;
}

void resizeWithinScreen(QWidget& dialog, const QSize& wanted) {
    constexpr QSize windowFrame(20, 50);
    dialog.resize(wanted.boundedTo(dialog.screen()->availableSize() - windowFrame));
}

void Card::setOutline(const QColor& color) {
    outline_ = color;
    update();
}

void Card::paintEvent(QPaintEvent* /*event*/) {
    const double width = outline_.isValid() ? 2 : 1;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(outline_.isValid() ? outline_ : lineColor(palette()), width));
    painter.setBrush(palette().base());
    painter.drawRoundedRect(QRectF(rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), 8, 8);
}

} // namespace crosscap
