#pragma once

#include "common/controls/banner.h"
#include "common/work/task.h"

#include <QElapsedTimer>
#include <QProgressBar>
#include <QPushButton>

namespace crosscap {

/// Shows a Task inside a panel: what it does, its progress, the time left and Cancel; then its error, if any.
/// It is hidden otherwise, and for work that ends at once.
class TaskBar : public QWidget {
    Q_OBJECT

public:
    explicit TaskBar(Task& task, QWidget* parent = nullptr);

    /// Empty unless the last work failed.
    QString error() const { return error_->text(); }

private:
    void begin(const QString& title);
    void showProgress(const Progress& progress);

    QWidget* row_;
    QLabel* label_;
    QProgressBar* bar_;
    QLabel* timeLeft_;
    Banner* error_;
    QTimer delay_;
    Progress first_; ///< of the present phase, from which the speed is measured
    QElapsedTimer clock_;
};

} // namespace crosscap
