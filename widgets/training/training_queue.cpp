#include "training/training_queue.h"

#include "training/training.h"

#include <algorithm>
#include <utility>

namespace crosscap {

TrainingQueue::TrainingQueue(Session& session, QObject* parent) : QObject(parent), session_(session) {
    connect(&session, &Session::workspaceChanged, this, &TrainingQueue::stopAll);
    connect(&session, &Session::trainingRequested, this,
            [this](const std::string& name, const Settings& chosen) { add({name, chosen}); });
    connect(&task_, &Task::cancelled, this, &TrainingQueue::conclude);
    connect(&task_, &Task::failed, this, [this](const QString& message) {
        Q_EMIT failed(active_, message);
        conclude();
    });
}

void TrainingQueue::add(Entry entry) {
    if ((entry.name == active_ && !stopping_) || isWaiting(entry.name)) {
        Q_EMIT failed(entry.name, tr("The queue already has a run of that name."));
        return;
    }
    waiting_.push_back(std::move(entry));
    if (!isBusy()) {
        startNext({});
    }
    Q_EMIT changed();
}

void TrainingQueue::remove(const std::string& name) {
    std::erase_if(waiting_, [&](const Entry& entry) { return entry.name == name; });
    Q_EMIT changed();
}

bool TrainingQueue::isWaiting(const std::string& name) const {
    return std::ranges::count(waiting_, name, &Entry::name) > 0;
}

void TrainingQueue::setPaused(bool paused) {
    if (isBusy()) {
        *paused_ = paused;
        Q_EMIT changed();
    }
}

void TrainingQueue::stop() {
    stopping_ = isBusy();
    task_.requestStop();
    Q_EMIT changed();
}

void TrainingQueue::stopAll() {
    waiting_.clear();
    stop();
}

void TrainingQueue::startNext(const std::string& previous) {
    if (waiting_.empty()) {
        return;
    }
    Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    active_ = entry.name;
    paused_ = std::make_shared<std::atomic<bool>>(false);
    task_.start(
        tr("Training %1").arg(toQt(active_)),
        [workspace = session_.workspace(), entry = std::move(entry), paused = paused_](const Job& job) {
            if (entry.chosen) {
                train(workspace, entry.name, *entry.chosen, job, paused.get());
            } else {
                resumeTraining(workspace, entry.name, job, paused.get());
            }
        },
        [this] { conclude(); });
    Q_EMIT started(active_, previous);
}

void TrainingQueue::conclude() {
    const std::string name = std::exchange(active_, {});
    stopping_ = false;
    startNext(name);
    Q_EMIT ended(name);
    session_.refreshRuns();
    Q_EMIT changed();
}

} // namespace crosscap
