// What the keys do in the Review panel.
#include "review/caption_editor.h"
#include "review/enter_key.h"
#include "review/find_bar.h"
#include "review/review_list.h"
#include "review/review_panel.h"

namespace crosscap {

std::function<void()> ReviewPanel::actionOf(const QKeyEvent& key) {
    if (model_.review() == nullptr) {
        return {};
    }
    const int code = key.key();
    // The editor and the list take their own Enter. Any that comes here was meant for another control.
    if (code == Qt::Key_Escape || isEnter(key)) {
        return [this] { editor_->setFocus(); };
    }
    if (code == Qt::Key_PageUp || code == Qt::Key_PageDown) {
        return
            [this, code] { list_->goToRow(list_->currentIndex().row() + (code == Qt::Key_PageUp ? -1 : 1)); };
    }
    if (key.modifiers().testFlag(Qt::AltModifier) && code >= Qt::Key_1 && code <= Qt::Key_9) {
        return [this, code] { editor_->take(code - Qt::Key_1); };
    }
    if (key.modifiers() == Qt::ControlModifier) {
        switch (code) {
        case Qt::Key_D:
            return [this] { rejectAndGoOn(); };
        case Qt::Key_M:
            return [this] { model_.toggleFlag(chosenEntries()); };
        case Qt::Key_K:
            return [this] { editor_->focusComment(); };
        case Qt::Key_R:
            return [this] { editor_->offers().captionAgain(); };
        default:
            break;
        }
    }
    const bool replaces = code == Qt::Key_H && key.modifiers() == Qt::ControlModifier;
    if (replaces || key.matches(QKeySequence::Find)) {
        return [this, replaces] {
            find_->showReplacing(replaces);
            find_->focusSearch();
        };
    }
    if (key.matches(QKeySequence::Save)) {
        return [this] { askToSave(); };
    }
    if (key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo)) {
        return [&stack = model_.undoStack(), back = key.matches(QKeySequence::Undo)] {
            back ? stack.undo() : stack.redo();
        };
    }
    return {};
}

bool ReviewPanel::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && actionOf(*static_cast<QKeyEvent*>(event))) {
        event->accept(); // the window's own Ctrl+S is for the experiment
        return true;
    }
    if (event->type() == QEvent::Hide) {
        session().undoStack().setActive();
    }
    return Panel::event(event);
}

void ReviewPanel::keyPressEvent(QKeyEvent* event) {
    if (const std::function<void()> action = actionOf(*event)) {
        action();
    } else {
        Panel::keyPressEvent(event);
    }
}

} // namespace crosscap
