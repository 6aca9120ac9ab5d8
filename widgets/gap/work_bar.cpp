#include "gap/work_bar.h"

#include "common/work/task_bar.h"

namespace crosscap {

WorkBar::WorkBar(Task& task, const std::function<void()>& restart) {
    auto* again = new QPushButton(tr("Compute again"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(new TaskBar(task));
    layout->addWidget(again, 0, Qt::AlignLeft);
    again->hide();

    const auto offer = [again, &restart] { again->setVisible(static_cast<bool>(restart)); };
    connect(&task, &Task::cancelled, this, offer);
    connect(&task, &Task::failed, this, offer);
    connect(&task, &Task::started, again, &QWidget::hide);
    connect(again, &QPushButton::clicked, this, [again, &restart] {
        again->hide();
        // A copy, since starting the work may replace the original.
        if (const std::function<void()> start = restart) {
            start();
        }
    });
}

} // namespace crosscap
