#pragma once

#include "support/files.h"

#include <QLabel>
#include <QString>

#include <cstdint>
#include <string>

namespace crosscap {

inline QString toQt(const std::string& text) {
    return QString::fromStdString(text);
}

/// With the locale's digit groups: "253,000".
QString countText(std::int64_t count);

/// "8 s", "3 min 20 s", "2 h 5 min".
QString durationText(double seconds);

/// For setToolTip and Qt::ToolTipRole: shows `text` as written, wrapped, even if it looks like HTML.
QString plainToolTip(const QString& text);

/// For buttons, tabs and menus, which would take "&" for a shortcut.
QString plainButtonText(QString text);

/// Wraps `text` into `box`, and ends the last line with an ellipsis if there is more.
void drawWrapped(QPainter& painter, const QRect& box, const QString& text, int lines);

enum class TextStyle {
    Body,
    Muted,   ///< hints and secondary facts
    Heading, ///< of a section
    Title,   ///< of a page
};

/// A label that never takes its text for HTML. Use it for every label, since most show users' text.
QLabel* plainLabel(const QString& text = {}, TextStyle style = TextStyle::Body);

/// The same, wrapped, and selectable with the mouse.
QLabel* paragraphLabel(const QString& text = {}, TextStyle style = TextStyle::Body);

/// One plain line that never widens its layout: what does not fit is cut short.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const QString& text = {}, TextStyle style = TextStyle::Body);

    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace crosscap
