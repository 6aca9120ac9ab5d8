#include "common/controls/actions.h"

#include "common/text/text.h"

#include <QAction>
#include <QMenu>
#include <QMessageBox>

namespace crosscap {

QToolButton* menuButton(QMenu* menu, const QString& name) {
    auto* button = new QToolButton;
    button->setText(QStringLiteral("⋯"));
    button->setAutoRaise(true);
    button->setAccessibleName(name);
    button->setToolTip(plainToolTip(name));
    QObject::connect(button, &QToolButton::clicked, menu,
                     [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

QPushButton* boundTo(QAction* action, QPushButton* button) {
    button->setEnabled(action->isEnabled());
    button->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

void confirm(QWidget* parent, const QString& title, const QString& question, const QString& verb,
             std::function<void()> action) {
    auto* box = new QMessageBox(QMessageBox::Question, title, {}, QMessageBox::Cancel, parent);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(question);
    const QAbstractButton* yes = box->addButton(verb, QMessageBox::AcceptRole);
    QObject::connect(box, &QDialog::finished, parent, [box, yes, action = std::move(action)] {
        if (box->clickedButton() == yes) {
            action();
        }
    });
    box->open();
}

void chainTabOrder(QWidget* first, const std::vector<QWidget*>& groups) {
    for (const QWidget* group : groups) {
        for (QWidget* widget : group->findChildren<QWidget*>()) {
            if ((widget->focusPolicy() & Qt::TabFocus) != 0 && widget->window() == first->window()) {
                QWidget::setTabOrder(first, widget);
                first = widget;
            }
        }
    }
}

} // namespace crosscap
