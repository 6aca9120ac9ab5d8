#include "common/text/text.h"

#include <QCoreApplication>
#include <QLocale>
#include <QPainter>
#include <QTextLayout>

#include <cmath>

namespace crosscap {
namespace {

void setUp(QLabel& label, const QString& text, TextStyle style) {
    label.setTextFormat(Qt::PlainText);
    label.setText(text);
    if (style == TextStyle::Muted) {
        label.setForegroundRole(QPalette::PlaceholderText);
    } else if (style != TextStyle::Body) {
        QFont font = label.font();
        font.setWeight(QFont::DemiBold);
        font.setPointSizeF(font.pointSizeF() * (style == TextStyle::Title ? 1.45 : 1.0));
        label.setFont(font);
    }
}

} // namespace

QString countText(std::int64_t count) {
    QLocale locale;
    locale.setNumberOptions(QLocale::DefaultNumberOptions);
    return locale.toString(static_cast<qlonglong>(count));
}

QString durationText(double seconds) {
    const long long whole = std::llround(seconds);
    if (whole < 60) {
        return QCoreApplication::translate("Duration", "%1 s").arg(whole);
    }
    if (whole < 3600 && whole % 60 == 0) {
        return QCoreApplication::translate("Duration", "%1 min").arg(whole / 60);
    }
    if (whole < 3600) {
        return QCoreApplication::translate("Duration", "%1 min %2 s").arg(whole / 60).arg(whole % 60);
    }
    return QCoreApplication::translate("Duration", "%1 h %2 min").arg(whole / 3600).arg(whole % 3600 / 60);
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString plainButtonText(QString text) {
    return text.replace('&', "&&");
}

QLabel* plainLabel(const QString& text, TextStyle style) {
    auto* label = new QLabel;
    setUp(*label, text, style);
    return label;
}

QLabel* paragraphLabel(const QString& text, TextStyle style) {
    QLabel* label = plainLabel(text, style);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(40); // a long path must not widen the window
    return label;
}

ElidedLabel::ElidedLabel(const QString& text, TextStyle style) {
    setUp(*this, text, style);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {0, fontMetrics().height()};
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(contentsRect(), static_cast<int>(alignment()),
                     fontMetrics().elidedText(text().simplified(), Qt::ElideRight, contentsRect().width()));
}

void drawWrapped(QPainter& painter, const QRect& box, const QString& text, int lines) {
    const QFontMetrics metrics = painter.fontMetrics();
    QTextLayout layout(text, painter.font());
    layout.beginLayout();
    for (int number = 0; number < lines; ++number) {
        QTextLine line = layout.createLine();
        if (!line.isValid()) {
            break;
        }
        line.setLineWidth(box.width());
        const QString part = text.mid(line.textStart(), number + 1 < lines ? line.textLength() : -1);
        painter.drawText(box.left(), box.top() + number * metrics.height() + metrics.ascent(),
                         metrics.elidedText(part.simplified(), Qt::ElideRight, box.width()));
    }
    layout.endLayout();
}

} // namespace crosscap
