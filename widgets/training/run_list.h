#pragma once

#include "training/run_scores.h"
#include "training/training_queue.h"

#include <QLineEdit>
#include <QListWidget>
#include <QTreeWidget>

#include <set>

namespace crosscap {

/// The workspace's runs, with a tick for each to compare, above those that wait in the queue.
class RunList : public QWidget {
    Q_OBJECT

public:
    RunList(Session& session, TrainingQueue& queue);

    /// The ticked runs and the current one, in order of name.
    std::vector<Run> shownRuns() const;

Q_SIGNALS:
    void ticksChanged();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showRuns();
    void showQueue();
    QString stateText(const RunInfo& info) const;

    Session& session_;
    TrainingQueue& queue_;
    RunScores scores_;
    QLineEdit* search_;
    QTreeWidget* runs_;
    QWidget* queueBox_;
    QListWidget* waiting_;
    std::set<std::string> ticked_;
};

} // namespace crosscap
