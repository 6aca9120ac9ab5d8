#pragma once

#include <QWidget>

class QTextBrowser;

namespace crosscap {

/// The manual, which is compiled into the program.
class ManualWindow : public QWidget {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// Shows the page about the panel of this id, or else the first.
    void showPageOn(const QString& panelId);

private:
    void follow(const QUrl& link);

    QTextBrowser* browser_;
};

} // namespace crosscap
