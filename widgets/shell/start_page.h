#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QWidget>

namespace crosscap {

/// The program's icon.
QIcon workbenchIcon();

/// What the window shows while no workspace is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(QAction* caption, QAction* openSample, QAction* create, QAction* open);

    void setRecent(const QStringList& folders);

Q_SIGNALS:
    void recentChosen(const QString& folder);

private:
    QWidget* recentBox_;
    QVBoxLayout* recent_;
};

} // namespace crosscap
