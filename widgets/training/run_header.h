#pragma once

#include "common/controls/banner.h"
#include "common/controls/kept_actions.h"
#include "training/run_logs.h"
#include "training/training_queue.h"

#include <QProgressBar>
#include <QPushButton>

namespace crosscap {

/// The current run: what it trains, how far it is, and what can be done with it. Its QWidget::actions() are
/// for a menu.
class RunHeader : public QWidget {
    Q_OBJECT

public:
    RunHeader(Session& session, TrainingQueue& queue);

    /// Of the run with this name; it shows while that one is current.
    void setProgress(const std::string& run, RunProgress progress);

private:
    void createActions();
    void showRun();
    void enableActions(const RunInfo* run);
    QString progressText(const RunInfo& run, const RunProgress& progress) const;
    bool isOurs(const RunInfo& run) const { return queue_.active() == run.run.name(); }
    /// The current run's settings without those that it would get anyway.
    Settings chosenSettings() const;

    Session& session_;
    TrainingQueue& queue_;
    std::string progressOf_;
    RunProgress progress_;
    QLabel* name_;
    QLabel* design_;
    QLabel* state_;
    QProgressBar* bar_;
    Banner* note_;
    QLabel* usersNote_;
    KeptActions* kept_;
    QAction* pause_ = nullptr;
    QAction* resume_ = nullptr;
    QAction* stop_ = nullptr;
    QAction* captions_ = nullptr;
    QAction* clone_ = nullptr;
    QAction* copy_ = nullptr;
    QAction* folder_ = nullptr;
};

} // namespace crosscap
