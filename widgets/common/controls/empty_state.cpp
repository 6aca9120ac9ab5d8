#include "common/controls/empty_state.h"

#include "common/controls/controls.h"
#include "common/text/text.h"

#include <QBoxLayout>
#include <QEvent>

namespace crosscap {
namespace {

class EmptyViewNote : public QObject {
public:
    EmptyViewNote(QAbstractItemView& view, const QString& text)
        : QObject(view.viewport()), view_(view), label_(plainLabel(text, TextStyle::Muted)) {
        label_->setAlignment(Qt::AlignCenter);
        label_->setWordWrap(true);
        label_->setAttribute(Qt::WA_TransparentForMouseEvents);
        label_->setParent(view.viewport());
        label_->hide();
        view.viewport()->installEventFilter(this);
    }

protected:
    // Hiding a row sends no signal, but whatever changes the rows repaints them.
    bool eventFilter(QObject* /*viewport*/, QEvent* event) override {
        if (event->type() == QEvent::Paint) {
            QMetaObject::invokeMethod(this, [this] { follow(); }, Qt::QueuedConnection);
        }
        return false;
    }

private:
    void follow() {
        const QAbstractItemModel& model = *view_.model();
        int row = 0;
        while (row < model.rowCount() && view_.visualRect(model.index(row, 0)).isEmpty()) {
            ++row;
        }
        label_->setGeometry(view_.viewport()->rect());
        label_->setVisible(row == model.rowCount());
    }

    QAbstractItemView& view_;
    QLabel* label_;
};

} // namespace

void explainWhenEmpty(QAbstractItemView& view, const QString& text) {
    new EmptyViewNote(view, text);
}

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent), title_(paragraphLabel({}, TextStyle::Title)),
      explanation_(paragraphLabel({}, TextStyle::Muted)), button_(primaryButton({})) {
    title_->setAlignment(Qt::AlignCenter);
    explanation_->setAlignment(Qt::AlignCenter);
    connect(button_, &QPushButton::clicked, this, [this] {
        const std::function<void()> action = action_; // it may set another message
        action();
    });

    auto* content = new QWidget;
    content->setMaximumWidth(75 * fontMetrics().averageCharWidth()); // longer lines are hard to read
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(title_);
    column->addWidget(explanation_);
    column->addSpacing(6);
    column->addWidget(button_, 0, Qt::AlignHCenter);
    column->addStretch(3);
    auto* layout = new QHBoxLayout(this);
    layout->addStretch(1);
    layout->addWidget(content, 6);
    layout->addStretch(1);
    button_->hide();
}

void EmptyState::setMessage(const QString& title, const QString& explanation, const QString& buttonText,
                            std::function<void()> action) {
    title_->setText(title);
    explanation_->setText(explanation);
    button_->setText(buttonText);
    action_ = std::move(action);
    button_->setVisible(!buttonText.isEmpty() && action_);
}

} // namespace crosscap
