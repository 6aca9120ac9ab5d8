#pragma once

#include <QAbstractItemView>
#include <QLabel>
#include <QPushButton>

#include <functional>

namespace crosscap {

/// What a view shows when it has nothing else: why, and the button for the next step.
/// Put it beside the content in a QStackedWidget.
class EmptyState : public QWidget {
    Q_OBJECT

public:
    explicit EmptyState(QWidget* parent = nullptr);

    /// Without `buttonText` there is no button.
    void setMessage(const QString& title, const QString& explanation, const QString& buttonText = {},
                    std::function<void()> action = {});

    QString title() const { return title_->text(); }
    QPushButton* button() const { return button_; }

private:
    QLabel* title_;
    QLabel* explanation_;
    QPushButton* button_;
    std::function<void()> action_;
};

/// Shows `text` in the middle of `view` whenever that shows no row.
void explainWhenEmpty(QAbstractItemView& view, const QString& text);

} // namespace crosscap
