#include "triplets/triplets_panel.h"

#include "common/controls/run_chooser.h"
#include "common/work/task_bar.h"
#include "triplets/preview_page.h"
#include "triplets/probes_page.h"
#include "triplets/sampled_page.h"

#include <QBoxLayout>

namespace crosscap {

TripletsPanel::TripletsPanel(Session& session)
    : Panel(session, "triplets", tr("Triplets")), sampled_(new SampledPage(session)),
      probes_(new ProbesPage(session)) {
    addRunTab(sampled_, tr("Used in training"));
    addRunTab(probes_, tr("Probes and supply"));
    tabs_->addTab(new PreviewPage(session), tr("Preview before training"));
    tabs_->setDocumentMode(true);
    auto* chooser = new RunChooser(session);
    chooser->setMaximumWidth(220); // a corner widget never gives way to the tabs
    tabs_->setCornerWidget(chooser);
    connect(tabs_, &QTabWidget::currentChanged, chooser,
            [this, chooser](int tab) { chooser->setEnabled(tab < std::ssize(runTabs_)); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addWidget(tabs_, 1);
    layout->addWidget(new TaskBar(task_));

    offerImageAction(tr("Show its triplets"));
    connect(&session, &Session::currentRunChanged, this, &TripletsPanel::requestRefresh);
    connect(&session, &Session::runsAdvanced, this, &TripletsPanel::requestRefresh);
    connect(&session, &Session::domainsChanged, this, [this] {
        shownBytes_.reset();
        requestRefresh();
    });
    for (const auto signal : {&Task::started, &Task::finished}) {
        connect(&task_, signal, this, &TripletsPanel::updateRunTabs);
    }
}

void TripletsPanel::addRunTab(QWidget* page, const QString& title) {
    const auto& [stack, empty] = runTabs_.emplace_back(new QStackedWidget, new EmptyState);
    stack->addWidget(empty);
    stack->addWidget(page);
    tabs_->addTab(stack, title);
}

void TripletsPanel::explainEmpty(EmptyState& state) {
    if (explainMissingDomains(state)) {
        return;
    }
    if (task_.isRunning()) {
        state.setMessage(task_.title(), {});
        return;
    }
    const RunInfo* info = session().currentRun();
    const QString title = info == nullptr                           ? tr("No run yet")
                          : info->status.state == RunState::Running ? tr("No triplets yet")
                                                                    : tr("This run has no triplets");
    state.setMessage(
        title,
        tr("A run of the method lsml records a sample of the triplets that it trains on. The preview "
           "shows what it would choose."),
        tr("Open the preview"), [this] { tabs_->setCurrentIndex(tabs_->count() - 1); });
}

void TripletsPanel::updateRunTabs() {
    for (const auto& [stack, empty] : runTabs_) {
        explainEmpty(*empty);
        stack->setCurrentIndex(hasTriplets_ ? 1 : 0);
    }
}

void TripletsPanel::refresh() {
    const RunInfo* info = session().currentRun();
    const fs::path file = info != nullptr ? tripletsFile(info->run) : fs::path();
    std::error_code missing;
    const std::uintmax_t bytes = fs::file_size(file, missing);
    if (file == shownFile_ && bytes == shownBytes_ && !missing) {
        return;
    }
    if (file != shownFile_ || missing) {
        task_.cancel();
        hasTriplets_ = false;
        updateRunTabs();
    }
    shownFile_ = file;
    shownBytes_ = bytes;
    if (missing || info == nullptr) {
        return;
    }
    task_.start(
        tr("Reading the triplets"),
        [run = info->run](const Job&) {
            TripletText::prepare();
            return std::pair(readTriplets(run), readOptions<LsmlOptions>(run.settings()));
        },
        [this](const std::pair<TripletRecord, LsmlOptions>& read) {
            const auto& [record, options] = read;
            sampled_->setTriplets(record.triplets, options);
            probes_->setRecord(record, options);
            hasTriplets_ = !record.triplets.empty() || !record.probes.empty();
            updateRunTabs();
        });
}

void TripletsPanel::revealImage(const ImageRef& image) {
    tabs_->setCurrentIndex(0);
    sampled_->showOnly(image);
}

} // namespace crosscap
