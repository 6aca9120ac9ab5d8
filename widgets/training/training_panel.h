#pragma once

#include "common/panel.h"
#include "training/curves_page.h"
#include "training/run_header.h"
#include "training/run_list.h"
#include "training/run_pages.h"

#include <QDeadlineTimer>

namespace crosscap {

/// Follows and compares runs, whichever process writes them, and holds the queue of this one's.
class TrainingPanel : public Panel {
    Q_OBJECT

public:
    explicit TrainingPanel(Session& session);

    TrainingQueue& queue() { return queue_; }
    /// What can be done with the current run, for a menu.
    QList<QAction*> runActions() const { return header_->actions(); }

protected:
    void refresh() override;

private:
    void createLayout();
    void followQueue();
    void showPreparation();
    void explainEmptiness();
    void readLogs();

    TrainingQueue queue_;
    std::shared_ptr<RunLogs> logs_;
    RunList* list_;
    RunHeader* header_;
    CurvesPage* curves_;
    SamplesPage* samples_;
    QStackedWidget* stack_;
    EmptyState* empty_;
    QWidget* preparation_;
    Banner* failure_;
    std::string failureCause_;
    std::vector<fs::path> beingRead_;
    bool readAgain_ = false;
    QDeadlineTimer nextDrawing_;
    QTimer poll_;
    Task readTask_;
};

} // namespace crosscap
