#pragma once

#include <QPushButton>
#include <QToolButton>

#include <functional>
#include <vector>

namespace crosscap {

/// A small "⋯" button that opens `menu`. `name` is for screen readers and the tool tip.
QToolButton* menuButton(QMenu* menu, const QString& name);

/// Makes `button` trigger `action`, and be enabled when that is. Returns the button.
QPushButton* boundTo(QAction* action, QPushButton* button);

/// Asks a plain-text question without blocking, and calls `action` if the user presses `verb`.
void confirm(QWidget* parent, const QString& title, const QString& question, const QString& verb,
             std::function<void()> action);

/// Puts the controls inside `groups` after `first` in the tab order. Qt puts what is made late last.
void chainTabOrder(QWidget* first, const std::vector<QWidget*>& groups);

} // namespace crosscap
