#pragma once

#include <QFrame>
#include <QPushButton>
#include <QScrollArea>

namespace crosscap {

/// The one filled button of a view: what the user most likely does next.
QPushButton* primaryButton(const QString& text);

/// `content` in a frameless area that scrolls vertically.
QScrollArea* verticalScrollArea(QWidget* content);

/// Gives a dialog its wanted size, or as much of it as the screen has room for.
void resizeWithinScreen(QWidget& dialog, const QSize& wanted);

/// A rounded surface that groups related things. Give it a layout.
class Card : public QFrame {
public:
    explicit Card(QWidget* parent = nullptr) : QFrame(parent) {}

    /// A coloured outline, or the usual one for an invalid colour.
    void setOutline(const QColor& color);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QColor outline_;
};

} // namespace crosscap
