#include "common/work/task_bar.h"

#include "common/text/text.h"

#include <QBoxLayout>

namespace crosscap {
namespace {

constexpr int barSteps = 1000;

} // namespace

TaskBar::TaskBar(Task& task, QWidget* parent)
    : QWidget(parent), row_(new QWidget), label_(new ElidedLabel), bar_(new QProgressBar),
      timeLeft_(plainLabel({}, TextStyle::Muted)), error_(new Banner) {
    error_->setDismissable(true);
    bar_->setTextVisible(false);
    bar_->setFixedHeight(6);
    bar_->setAccessibleName(tr("Progress"));
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setAutoDefault(false);

    auto* row = new QHBoxLayout(row_);
    row->setContentsMargins({});
    row->addWidget(label_);
    row->addWidget(bar_, 1);
    row->addWidget(timeLeft_);
    row->addWidget(cancel);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(row_);
    layout->addWidget(error_);
    hide();

    delay_.setSingleShot(true);
    delay_.setInterval(300);
    connect(&delay_, &QTimer::timeout, this, &QWidget::show);
    connect(cancel, &QPushButton::clicked, &task, &Task::cancel);
    connect(&task, &Task::started, this, [this, &task] { begin(task.title()); });
    connect(&task, &Task::progressed, this, &TaskBar::showProgress);
    connect(&task, &Task::finished, this, [this] {
        delay_.stop();
        hide();
    });
    connect(&task, &Task::failed, this, [this](const QString& message) {
        row_->hide();
        error_->showMessage(Tone::Error, message);
        show();
    });
    if (task.isRunning()) {
        begin(task.title());
    }
}

void TaskBar::begin(const QString& title) {
    if (!error().isEmpty()) {
        error_->clear();
        hide();
    }
    first_ = {};
    clock_.start();
    label_->setText(title);
    bar_->setRange(0, 0);
    timeLeft_->clear();
    row_->show();
    delay_.start();
}

void TaskBar::showProgress(const Progress& progress) {
    if (progress.task != first_.task || progress.total != first_.total || progress.done < first_.done) {
        first_ = progress;
        clock_.start();
        timeLeft_->clear();
    }
    if (!progress.task.empty()) {
        label_->setText(toQt(progress.task));
    }
    bar_->setRange(0, progress.total > 0 ? barSteps : 0);
    if (progress.total <= 0) {
        return;
    }
    bar_->setValue(static_cast<int>(barSteps * progress.done / progress.total));
    const double seconds = static_cast<double>(clock_.elapsed()) / 1000;
    if (seconds >= 1 && progress.done > first_.done) {
        const double perUnit = seconds / static_cast<double>(progress.done - first_.done);
        timeLeft_->setText(
            tr("%1 left").arg(durationText(perUnit * static_cast<double>(progress.total - progress.done))));
    }
}

} // namespace crosscap
