#include "training/run_list.h"

#include "common/controls/controls.h"
#include "common/controls/empty_state.h"
#include "scoring/score_sheet.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPushButton>

namespace crosscap {
namespace {

/// From this many runs on, the list can be searched.
constexpr int manyRuns = 10;

} // namespace

RunList::RunList(Session& session, TrainingQueue& queue)
    : session_(session), queue_(queue), scores_(session), search_(new QLineEdit), runs_(new QTreeWidget),
      queueBox_(new QWidget), waiting_(new QListWidget) {
    setMinimumWidth(150);
    search_->setAccessibleName(tr("Find a run"));
    search_->setPlaceholderText(search_->accessibleName());
    search_->setClearButtonEnabled(true);
    connect(search_, &QLineEdit::textChanged, this, &RunList::showRuns);
    runs_->setAccessibleName(tr("Runs"));
    runs_->setColumnCount(2);
    explainWhenEmpty(*runs_, tr("No run matches."));
    setContextMenuPolicy(Qt::ActionsContextMenu);
    runs_->setHeaderHidden(true);
    runs_->setRootIsDecorated(false);
    runs_->setUniformRowHeights(true);
    runs_->setTextElideMode(Qt::ElideMiddle);
    runs_->header()->setStretchLastSection(false);
    runs_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    runs_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    connect(runs_, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (const auto selected = runs_->selectedItems(); !selected.isEmpty()) {
            session_.setCurrentRun(selected.front()->text(0).toStdString());
        }
    });
    connect(runs_, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item->checkState(0) == Qt::Checked) {
            ticked_.insert(item->text(0).toStdString());
        } else {
            ticked_.erase(item->text(0).toStdString());
        }
        session_.memory().keep("ticked", ticked_);
        Q_EMIT ticksChanged();
    });

    waiting_->setAccessibleName(tr("Queue"));
    waiting_->setMaximumHeight(130);
    auto* remove = new QPushButton(tr("Remove from the queue"));
    connect(remove, &QPushButton::clicked, this, [this] {
        if (const QListWidgetItem* item = waiting_->currentItem()) {
            queue_.remove(item->text().toStdString());
        }
    });
    auto* queueLayout = new QVBoxLayout(queueBox_);
    queueLayout->setContentsMargins(0, 4, 0, 0);
    queueLayout->addWidget(plainLabel(tr("Waiting"), TextStyle::Heading));
    queueLayout->addWidget(waiting_);
    auto* release = primaryButton(tr("Go on with the queue"));
    connect(release, &QPushButton::clicked, &queue, &TrainingQueue::release);
    connect(&queue, &TrainingQueue::changed, release,
            [&queue, release] { release->setVisible(queue.isHeld()); });
    queueLayout->addWidget(release);
    queueLayout->addWidget(remove);

    auto* header = new QHBoxLayout;
    header->addWidget(plainLabel(tr("Runs"), TextStyle::Heading), 1);
    header->addWidget(new ElidedLabel(tr("Tick to compare"), TextStyle::Muted));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(header);
    layout->addWidget(search_);
    layout->addWidget(runs_, 1);
    layout->addWidget(queueBox_);

    connect(&session, &Session::workspaceChanged, this, [this] {
        ticked_.clear();
        session_.memory().recall("ticked", [this](const Json& kept) { kept.get_to(ticked_); });
        search_->clear();
    });
    connect(&session, &Session::runRenamed, this,
            [this](const std::string& name, const std::string& newName) {
                if (ticked_.erase(name) > 0) {
                    ticked_.insert(newName);
                    session_.memory().keep("ticked", ticked_);
                }
            });
    for (const auto signal : {&Session::runsChanged, &Session::runsAdvanced, &Session::currentRunChanged}) {
        connect(&session, signal, this, &RunList::showRuns);
    }
    connect(&queue, &TrainingQueue::changed, this, &RunList::showRuns);
    connect(&queue, &TrainingQueue::changed, this, &RunList::showQueue);
    const auto readScores = [this] {
        if (isVisible()) {
            scores_.update();
        }
    };
    connect(&session, &Session::runsChanged, this, readScores);
    connect(&session.domainsTask(), &Task::finished, this, readScores, Qt::QueuedConnection);
    connect(&queue, &TrainingQueue::ended, this, readScores);
    connect(&scores_, &RunScores::changed, this, &RunList::showRuns);
    showRuns();
    showQueue();
}

void RunList::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    scores_.update(); // another panel may have scored a run
}

std::vector<Run> RunList::shownRuns() const {
    std::vector<Run> runs;
    for (const RunInfo& info : session_.runs()) {
        if (&info == session_.currentRun() || ticked_.contains(info.run.name())) {
            runs.push_back(info.run);
        }
    }
    return runs;
}

void RunList::showRuns() {
    // The rows are reused, so that the list keeps its place while runs advance.
    const QSignalBlocker blocker(runs_);
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    int widestName = 0;
    int row = 0;
    for (const RunInfo& info : session_.runs()) {
        QTreeWidgetItem* item =
            row < runs_->topLevelItemCount() ? runs_->topLevelItem(row) : new QTreeWidgetItem(runs_);
        item->setText(0, toQt(info.run.name()));
        item->setToolTip(0, plainToolTip((item->text(0) + '\n' + toQt(info.note)).trimmed()));
        item->setCheckState(0, ticked_.contains(info.run.name()) ? Qt::Checked : Qt::Unchecked);
        item->setText(1, stateText(info));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setHidden(!std::ranges::all_of(words, [item](const QString& word) {
            return item->text(0).contains(word, Qt::CaseInsensitive);
        }));
        widestName = std::max(widestName, fontMetrics().horizontalAdvance(item->text(0)));
        if (&info == session_.currentRun() && !item->isSelected()) {
            runs_->setCurrentItem(item);
        }
        ++row;
    }
    while (runs_->topLevelItemCount() > row) {
        delete runs_->topLevelItem(row);
    }
    if (session_.currentRun() == nullptr) {
        runs_->clearSelection();
    }
    search_->setVisible(row >= manyRuns || !search_->text().isEmpty());
    constexpr int tickAndState = 150;
    setMaximumWidth(std::clamp(widestName + tickAndState, 220, 440));
}

void RunList::showQueue() {
    const int row = std::max(0, waiting_->currentRow());
    waiting_->clear();
    for (const TrainingQueue::Entry& entry : queue_.waiting()) {
        waiting_->addItem(toQt(entry.name));
    }
    waiting_->setCurrentRow(std::min(row, waiting_->count() - 1));
    queueBox_->setVisible(waiting_->count() > 0);
}

QString RunList::stateText(const RunInfo& info) const {
    if (const RunScores::Entry scored = scores_.of(info.run.name());
        scored.score && info.status.state == RunState::Finished) {
        return toQt(scoreTitle(scored.key)) + ' ' + QString::number(100 * *scored.score, 'f', 1);
    }
    if (info.status.state != RunState::Running) {
        return runStateText(info);
    }
    if (queue_.active() == info.run.name() && queue_.isPaused()) {
        return tr("Paused");
    }
    return tr("%1%").arg(100 * info.status.step / std::max<std::int64_t>(1, info.status.totalSteps));
}

} // namespace crosscap
