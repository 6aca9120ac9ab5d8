#pragma once

#include "review/drafting.h"
#include "review/find_bar.h"
#include "review/review_list.h"
#include "review/review_panel.h"
#include "review/writer_dialog.h"
#include "shell/main_window.h"
#include "widgets/fixture.h"

#include <QApplication>

namespace crosscap::test {

/// A person at the Review panel of the real window.
struct Reviewer {
    Reviewer() {
        window.resize(1366, 768);
        window.show();
    }

    void require(const std::function<bool()>& condition) const {
        if (!QTest::qWaitFor(condition, patience)) {
            throw std::runtime_error("the window shows: " + visibleText(window));
        }
    }

    void settle() {
        window.activateWindow(); // with no window manager, nothing does that when a dialog closes
        require([this] {
            return model.rowCount() > 0 && !writer.task().isRunning() && !finder.isBusy() &&
                   QApplication::focusWidget() != nullptr;
        });
    }

    /// The one that is open, or about to open.
    template <class Dialog>
    Dialog& dialog() const {
        Dialog* found = nullptr;
        require([&] {
            const QList<Dialog*> all = panel.findChildren<Dialog*>();
            found = all.isEmpty() ? nullptr : all.back();
            return found != nullptr && found->isVisible();
        });
        return *found;
    }

    /// Presses Caption in the dialog that asks who is to write.
    void haveCaptioned() {
        child<QPushButton>(dialog<WriterDialog>(), "Caption").click();
        settle();
    }

    /// To whatever has the focus, as from a keyboard.
    static void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
    }
    static void type(const QString& text) { QTest::keyClicks(QApplication::focusWidget(), text); }
    static void retype(const QString& text) {
        press(Qt::Key_A, Qt::ControlModifier);
        type(text);
    }

    ListedCaption caption(std::size_t entry) const { return model.review()->caption(entry); }

    MainWindow window;
    ReviewPanel& panel = *window.findChild<ReviewPanel*>();
    ReviewModel& model = panel.model();
    ReviewList& list = *panel.findChild<ReviewList*>();
    Drafting& writer = *panel.findChild<Drafting*>();
    FindBar& finder = *panel.findChild<FindBar*>();
    QPlainTextEdit& text = child<QPlainTextEdit>(panel, "Caption");
};

} // namespace crosscap::test
