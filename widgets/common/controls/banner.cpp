#include "common/controls/banner.h"

#include "common/text/text.h"

#include <QBoxLayout>
#include <QPainter>

namespace crosscap {

Banner::Banner(QWidget* parent) : QWidget(parent), label_(paragraphLabel()), close_(new QToolButton) {
    close_->setText(QStringLiteral("×"));
    close_->setAutoRaise(true);
    close_->setAccessibleName(tr("Dismiss this message"));
    connect(close_, &QToolButton::clicked, this, &Banner::clear);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 7, 8, 7);
    layout->addWidget(label_, 1);
    layout->addWidget(close_, 0, Qt::AlignTop);
    close_->hide();
    hide();
}

void Banner::showMessage(Tone tone, const QString& text) {
    tone_ = tone;
    label_->setText(text);
    setAccessibleName(text);
    setHidden(text.isEmpty());
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const QColor base = palette().color(QPalette::Base);
    const QColor tone = toneColor(tone_, palette());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(blended(base, tone, 0.35));
    painter.setBrush(blended(base, tone, 0.09));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
}

} // namespace crosscap
