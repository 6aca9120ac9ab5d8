#pragma once

#include "common/style/colors.h"

#include <QLabel>
#include <QToolButton>

namespace crosscap {

/// A tinted strip with a plain-text message. It is hidden while it has none.
class Banner : public QWidget {
    Q_OBJECT

public:
    explicit Banner(QWidget* parent = nullptr);

    /// An empty `text` hides the banner.
    void showMessage(Tone tone, const QString& text);
    void clear() { showMessage(Tone::Info, {}); }
    QString text() const { return label_->text(); }

    /// Whether the user can close it; at first not.
    void setDismissable(bool dismissable) { close_->setVisible(dismissable); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* label_;
    QToolButton* close_;
    Tone tone_ = Tone::Info;
};

} // namespace crosscap
