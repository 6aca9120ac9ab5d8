#include "training/training_panel.h"

#include "common/work/task_bar.h"

#include <QBoxLayout>
#include <QTabWidget>

#include <algorithm>

namespace crosscap {
namespace {

constexpr int pollMs = 700;
/// Drawing takes a core from training, so curves that have only grown are drawn less often.
constexpr int redrawMs = 2500;

struct Reading {
    RunProgress progress;
    std::optional<std::map<std::string, CurveGroup>> groups; ///< if they are to be drawn
};

} // namespace

TrainingPanel::TrainingPanel(Session& session)
    : Panel(session, "training", tr("Training")), queue_(session), logs_(std::make_shared<RunLogs>()),
      list_(new RunList(session, queue_)), header_(new RunHeader(session, queue_)),
      curves_(new CurvesPage(session, logs_)), samples_(new SamplesPage(session)), stack_(new QStackedWidget),
      empty_(new EmptyState), preparation_(new QWidget), failure_(new Banner) {
    list_->addActions(header_->actions());
    createLayout();
    followQueue();
    poll_.setSingleShot(true);
    poll_.setInterval(pollMs);
    connect(&poll_, &QTimer::timeout, this, &TrainingPanel::requestRefresh);
    for (const auto signal : {&Session::runsChanged, &Session::currentRunChanged, &Session::domainsChanged}) {
        connect(&session, signal, this, &TrainingPanel::requestRefresh);
    }
    connect(&session, &Session::workspaceChanged, this, [this] {
        readTask_.cancel();
        failure_->clear();
    });
    const auto redraw = [this] {
        nextDrawing_.setRemainingTime(0);
        requestRefresh();
    };
    connect(list_, &RunList::ticksChanged, this, redraw);
    connect(curves_, &CurvesPage::requestChanged, this, redraw);
}

void TrainingPanel::refresh() {
    const RunInfo* run = session().currentRun();
    list_->setVisible(!session().runs().empty() || !queue_.waiting().empty());
    stack_->setCurrentIndex(run != nullptr ? 1 : 0);
    showPreparation();
    if (run == nullptr) {
        readTask_.cancel();
        curves_->showCurves({}, {});
        samples_->showSamples({});
        explainEmptiness();
        return;
    }
    if (run->status.state == RunState::Failed && run->status.message == failureCause_) {
        failure_->clear(); // the header says it
    }
    readLogs();
}

void TrainingPanel::createLayout() {
    auto* tabs = new QTabWidget;
    tabs->setDocumentMode(true);
    tabs->setAccessibleName(tr("Pages of Training"));
    tabs->addTab(curves_, tr("Curves"));
    tabs->addTab(samples_, tr("Sample captions"));
    tabs->addTab(new SettingsPage(session()), tr("Settings"));
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(header_);
    column->addWidget(tabs, 1);
    stack_->addWidget(empty_);
    stack_->addWidget(content);

    auto* preparing = new QVBoxLayout(preparation_);
    preparing->setContentsMargins({});
    preparing->addWidget(new TaskBar(queue_.task()));
    failure_->setDismissable(true);
    auto* body = new QHBoxLayout;
    body->setSpacing(14);
    body->addWidget(list_, 1);
    body->addWidget(stack_, 2);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addLayout(body, 1);
    layout->addWidget(failure_);
    layout->addWidget(preparation_);
    layout->addWidget(new TaskBar(readTask_));
}

void TrainingPanel::followQueue() {
    connect(&session(), &Session::trainingRequested, this, [this] { session().showPanel(objectName()); });
    connect(&queue_, &TrainingQueue::changed, this, &TrainingPanel::requestRefresh);
    connect(
        &queue_, &TrainingQueue::started, this, [this](const std::string& name, const std::string& previous) {
            // The next of a queue does not take the other panels away from the run that they show.
            const RunInfo* current = session().currentRun();
            if (previous.empty() || current == nullptr || (isVisible() && current->run.name() == previous)) {
                session().setCurrentRun(name);
            }
            if (previous.empty()) {
                failure_->clear();
            }
        });
    connect(&queue_, &TrainingQueue::ended, this, [this](const std::string& name) {
        if (!queue_.isBusy() && session().hasWorkspace() && session().currentRun() == nullptr &&
            !fs::exists(session().workspace().runsFolder() / name)) {
            session().setCurrentRun({}); // it never appeared, so the newest run takes its place
        }
    });
    connect(&queue_, &TrainingQueue::failed, this, [this](const std::string& name, const QString& message) {
        failureCause_ = message.toStdString();
        failure_->showMessage(Tone::Error, tr("%1 was not trained: %2").arg(toQt(name), message));
    });
}

void TrainingPanel::showPreparation() {
    const RunInfo* active = session().findRun(queue_.active());
    preparation_->setVisible(queue_.isBusy() &&
                             (active == nullptr || active->status.state != RunState::Running));
}

void TrainingPanel::explainEmptiness() {
    if (queue_.isBusy()) {
        empty_->setMessage(tr("Preparing %1").arg(toQt(queue_.active())),
                           tr("The first run on a domain computes its features. Later runs reuse them."));
    } else if (!explainMissingDomains(*empty_)) {
        explainMissingRun(*empty_);
    }
}

void TrainingPanel::readLogs() {
    const std::vector<Run> runs = list_->shownRuns();
    const Run current = session().currentRun()->run;
    std::vector<fs::path> folders{current.folder()};
    for (const Run& run : runs) {
        folders.push_back(run.folder());
    }
    // Starting again would throw away a long log that is half read.
    readAgain_ = readTask_.isRunning() && folders == beingRead_;
    if (readAgain_) {
        return;
    }
    const bool growing = std::ranges::any_of(runs, [this](const Run& run) {
        return session().findRun(run.name())->status.state == RunState::Running;
    });
    const bool draws = !growing || folders != beingRead_ || nextDrawing_.hasExpired();
    if (draws) {
        nextDrawing_.setRemainingTime(redrawMs);
    }
    beingRead_ = std::move(folders);
    const CurveRequest request = curves_->request(runs);
    readTask_.start(
        tr("Reading the logs"),
        [logs = logs_, request, current, draws](const Job& job) {
            logs->follow(request.cohorts, job);
            return Reading{logs->progress(current),
                           draws ? std::optional(logs->curves(request)) : std::nullopt};
        },
        [this, request, name = current.name(), growing](const Reading& reading) {
            header_->setProgress(name, reading.progress);
            samples_->showSamples(reading.progress.samples);
            if (reading.groups) {
                curves_->showCurves(request, *reading.groups);
            }
            if (readAgain_) {
                requestRefresh();
            } else if (growing) {
                poll_.start();
            }
        });
}

} // namespace crosscap
