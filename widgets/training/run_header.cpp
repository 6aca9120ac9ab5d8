#include "training/run_header.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/train_command.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDesktopServices>
#include <QMenu>
#include <QUrl>

namespace crosscap {
namespace {

constexpr int barSteps = 1000;

QString designText(const Session& session, const Run& run) {
    const Settings& settings = run.settings();
    const auto text = [&](const char* key) {
        return settings.contains(key) ? toQt(settingText(settings.at(key))) : QString();
    };
    const QString target = session.domainTitle(text("target").toStdString());
    if (run.plan().kind == RunKind::Server) {
        return RunHeader::tr("%1 at %2").arg(text("server.model"), text("server.url"));
    }
    if (run.plan().kind == RunKind::Imported) {
        return RunHeader::tr("Another tool's captions of %1").arg(target);
    }
    if (run.plan().kind == RunKind::Retrieval) {
        return RunHeader::tr("%1 · seed %2 · sentences of %3")
            .arg(text("method"), text("seed"), toQt(joined(trainedDomains(run), ", ")));
    }
    if (text("sources").isEmpty()) {
        return RunHeader::tr("%1 · %2 · seed %3 · for %4")
            .arg(text("method"), text("model"), text("seed"), target);
    }
    return RunHeader::tr("%1 · %2 · seed %3 · %4 → %5")
        .arg(text("method"), text("model"), text("seed"), text("sources").replace(',', ", "), target);
}

} // namespace

RunHeader::RunHeader(Session& session, TrainingQueue& queue)
    : session_(session), queue_(queue), name_(new ElidedLabel({}, TextStyle::Title)),
      design_(new ElidedLabel({}, TextStyle::Muted)), state_(new ElidedLabel), bar_(new QProgressBar),
      note_(new Banner), usersNote_(paragraphLabel()), kept_(new KeptActions(session, Kept::Run, this)) {
    createActions();
    state_->setAccessibleName(tr("State of the run"));
    bar_->setAccessibleName(tr("Progress of the run"));
    bar_->setRange(0, barSteps);
    bar_->setTextVisible(false);
    bar_->setFixedHeight(6);

    auto* titles = new QVBoxLayout;
    titles->setSpacing(0);
    titles->addWidget(name_);
    titles->addWidget(design_);
    auto* top = new QHBoxLayout;
    top->addLayout(titles, 1);
    auto* progress = new QHBoxLayout;
    progress->addWidget(state_);
    progress->addWidget(bar_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addLayout(top);
    layout->addWidget(usersNote_);
    layout->addLayout(progress);
    layout->addWidget(note_);

    // A button shows only while it can act.
    const auto addButton = [top](QAction* action, QPushButton* button) {
        top->addWidget(boundTo(action, button));
        connect(action, &QAction::enabledChanged, button, &QWidget::setVisible);
    };
    addButton(pause_, new QPushButton(tr("Pause")));
    addButton(resume_, primaryButton(tr("Resume")));
    addButton(stop_, new QPushButton(tr("Stop")));
    addButton(captions_, new QPushButton(tr("Read the captions")));
    auto* menu = new QMenu(this);
    menu->addActions({clone_, copy_, folder_});
    menu->addSeparator();
    menu->addActions(kept_->actions());
    addActions(kept_->actions());
    top->addWidget(menuButton(menu, tr("More for the run")));

    for (const auto signal :
         {&Session::currentRunChanged, &Session::runsAdvanced, &Session::domainsChanged}) {
        connect(&session, signal, this, &RunHeader::showRun);
    }
    connect(&queue, &TrainingQueue::changed, this, &RunHeader::showRun);
    showRun();
}

void RunHeader::setProgress(const std::string& run, RunProgress progress) {
    progressOf_ = run;
    progress_ = std::move(progress);
    showRun();
}

void RunHeader::createActions() {
    const auto add = [this](const QString& text, const QKeySequence& keys, auto slot) {
        auto* action = new QAction(text, this);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, slot);
        addAction(action);
        return action;
    };
    pause_ = add(tr("&Pause"), tr("Ctrl+P"), [this] { queue_.setPaused(true); });
    resume_ = add(tr("&Resume"), tr("Ctrl+Shift+P"), [this] {
        if (isOurs(*session_.currentRun())) {
            queue_.setPaused(false);
        } else {
            queue_.add({session_.currentRun()->run.name(), std::nullopt});
        }
    });
    stop_ = add(tr("&Stop and Keep a Checkpoint"), tr("Ctrl+."), [this] { queue_.stop(); });
    captions_ = add(tr("Read the C&aptions"), {},
                    [this] { session_.showCaptions(session_.currentRun()->run.name()); });
    clone_ = add(tr("Clone and &Edit"), tr("Ctrl+D"), [this] {
        session_.setDraft(chosenSettings(), tr("cloning %1").arg(name_->text()));
        session_.showPanel("splits");
    });
    copy_ = add(tr("&Copy as Command"), {}, [this] {
        QApplication::clipboard()->setText(toQt(trainCommand(
            session_.workspace().folder(), session_.currentRun()->run.name() + "-again", chosenSettings())));
    });
    folder_ = add(tr("Open Its &Folder"), {}, [this] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(toQt(session_.currentRun()->run.folder())));
    });
}

void RunHeader::showRun() {
    const RunInfo* run = session_.currentRun();
    enableActions(run);
    if (run == nullptr) {
        return;
    }
    const RunStatus& status = run->status;
    RunProgress progress = progressOf_ == run->run.name() ? progress_ : RunProgress();
    // A run that is not running stands at its checkpoint, whatever a killed process logged after it.
    progress.step = status.state == RunState::Running ? std::max(progress.step, status.step) : status.step;
    name_->setText(toQt(run->run.name()));
    usersNote_->setText(toQt(run->note));
    usersNote_->setVisible(!run->note.empty());
    design_->setText(designText(session_, run->run));
    design_->setToolTip(plainToolTip(design_->text()));
    state_->setText(progressText(*run, progress));
    bar_->setVisible(status.state != RunState::Finished && status.totalSteps > 0);
    bar_->setValue(static_cast<int>(barSteps * progress.step / std::max<std::int64_t>(1, status.totalSteps)));

    QStringList warnings;
    for (const std::string& warning : progress.warnings) {
        warnings << toQt(warning);
    }
    const bool failed = status.state == RunState::Failed;
    note_->showMessage(failed ? Tone::Error : Tone::Warning,
                       failed ? toQt(status.message) : warnings.join('\n'));
}

void RunHeader::enableActions(const RunInfo* run) {
    const bool exists = run != nullptr;
    const bool active = exists && isOurs(*run) && !queue_.isStopping();
    const bool interrupted =
        exists && !isOurs(*run) && !queue_.isWaiting(run->run.name()) &&
        (run->status.state == RunState::Stopped || run->status.state == RunState::Failed);
    const bool imported = exists && !run->run.plan().isExperiment();
    pause_->setEnabled(active && !queue_.isPaused());
    resume_->setEnabled(interrupted || (active && queue_.isPaused()));
    stop_->setEnabled(active);
    captions_->setEnabled(exists && run->hasCaptions());
    clone_->setEnabled(exists && !imported);
    copy_->setEnabled(exists && !imported);
    folder_->setEnabled(exists);
    kept_->setName(exists ? run->run.name() : "");
}

QString RunHeader::progressText(const RunInfo& run, const RunProgress& progress) const {
    const RunStatus& status = run.status;
    const bool running = status.state == RunState::Running;
    QStringList parts{runStateText(run)};
    if (!run.run.plan().isExperiment()) {
        return parts.front();
    }
    if (isOurs(run) && queue_.isStopping()) {
        parts = {tr("Saving a checkpoint")};
    } else if (isOurs(run) && queue_.isPaused()) {
        parts = {tr("Paused")};
    } else if (queue_.isWaiting(run.run.name())) {
        parts = {tr("Waiting to resume")};
    } else if (running && !isOurs(run)) {
        parts = {tr("Running in another process")};
    }
    if (running && !progress.stage.empty()) {
        parts << toQt(progress.stage);
    }
    parts << tr("step %1 of %2").arg(countText(progress.step), countText(status.totalSteps));
    if (running && progress.stepsPerSecond > 0) {
        parts << tr("%L1 steps a second")
                     .arg(progress.stepsPerSecond, 0, 'f', progress.stepsPerSecond < 1 ? 2 : 1);
        parts << tr("%1 left").arg(
            durationText(static_cast<double>(status.totalSteps - progress.step) / progress.stepsPerSecond));
    } else if (!running && progress.seconds > 0) {
        parts << tr("trained for %1").arg(durationText(progress.seconds));
    }
    if (status.state == RunState::Finished) {
        parts << tr("its captions come from step %1").arg(countText(status.selectedStep));
        if (!status.message.empty()) {
            parts << toQt(status.message);
        }
    }
    return parts.join(QStringLiteral(" · "));
}

Settings RunHeader::chosenSettings() const {
    Settings settings = session_.currentRun()->run.askedSettings();
    try {
        return departuresFromDefaults(session_.workspace(), settings);
    } catch (const InputError&) {
        return settings; // the Splits panel says what no longer applies
    }
}

} // namespace crosscap
