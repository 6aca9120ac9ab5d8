#include "training/training_queue.h"

#include "common/work/log_subject.h"
#include "evaluation/evaluation.h"
#include "review/teaching/fine_tuning.h"
#include "support/settings_file.h"
#include "training/experiment.h"
#include "training/training.h"

#include <algorithm>
#include <utility>

namespace crosscap {
namespace {

/// A run that cannot be scored is trained all the same. Without references it would take another model.
void scoreFinished(const Workspace& workspace, const Run& run, const Job& job) {
    const std::string target = readOptions<ExperimentOptions>(run.settings()).target;
    if (!target.empty() && !workspace.isUnpaired(target) && !workspace.isOfCorrections(target)) {
        warnOfInputError([&] { evaluate(workspace, run, {}, job); });
    }
}

} // namespace

TrainingQueue::TrainingQueue(Session& session, QObject* parent) : QObject(parent), session_(session) {
    connect(this, &TrainingQueue::changed, this, &TrainingQueue::tellSession);
    connect(&session, &Session::workspaceChanged, this, &TrainingQueue::recall);
    connect(&session, &Session::runRenamed, this, &TrainingQueue::followRenamedRun);
    connect(&session, &Session::trainingRequested, this,
            [this](const std::string& name, const Settings& chosen) { add({name, chosen}); });
    connect(&task_, &Task::cancelled, this, &TrainingQueue::conclude);
    connect(&task_, &Task::failed, this, [this](const QString& message) {
        if (kept_ && kept_->chosen && discardFineTuning(session_.workspace(), *kept_->chosen)) {
            session_.reloadDomains();
        }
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
    remember();
}

bool TrainingQueue::isHeld() const {
    return std::ranges::any_of(waiting_, &Entry::held);
}

void TrainingQueue::release() {
    for (Entry& entry : waiting_) {
        entry.held = false;
    }
    if (!isBusy()) {
        startNext({});
    }
    remember();
}

std::vector<TrainingQueue::Entry> TrainingQueue::entries() const {
    std::vector<Entry> all(waiting_.begin(), waiting_.end());
    if (kept_) {
        all.insert(all.begin(), *kept_);
    }
    return all;
}

void TrainingQueue::remember() {
    Json list = Json::array();
    for (const Entry& entry : entries()) {
        list.push_back({{"name", entry.name}, {"settings", entry.chosen ? Json(*entry.chosen) : Json()}});
    }
    session_.memory().keep("queue", std::move(list));
    Q_EMIT changed();
}

void TrainingQueue::recall() {
    stopAll();
    session_.memory().recall("queue", [this](const Json& list) {
        for (const Json& stored : list) {
            const std::string name = stored.at("name");
            const bool hasBegun = fs::exists(session_.workspace().runsFolder() / name);
            // A lone run that was stopped has its own button to resume it.
            if (hasBegun && list.size() > 1 &&
                Run::open(session_.workspace(), name).status().state != RunState::Finished) {
                waiting_.push_back({name, std::nullopt, true});
            } else if (!hasBegun && !stored.at("settings").is_null()) {
                waiting_.push_back({name, stored.at("settings").get<Settings>(), true});
            }
        }
    });
    Q_EMIT changed();
}

void TrainingQueue::tellSession() {
    std::vector<std::string> names;
    std::ranges::transform(entries(), std::back_inserter(names), &Entry::name);
    session_.setQueuedRuns(std::move(names));
}

void TrainingQueue::followRenamedRun(const std::string& name, const std::string& newName) {
    for (Entry& entry : waiting_) {
        if (entry.chosen && entry.chosen->contains("from") && settingText(entry.chosen->at("from")) == name) {
            entry.chosen->at("from") = newName;
        }
    }
    remember();
}

void TrainingQueue::remove(const std::string& name) {
    std::erase_if(waiting_, [&](const Entry& entry) { return entry.name == name; });
    remember();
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
    kept_.reset();
    stop();
}

void TrainingQueue::startNext(const std::string& previous) {
    const auto next = std::ranges::find(waiting_, false, &Entry::held);
    if (next == waiting_.end()) {
        return;
    }
    Entry entry = std::move(*next);
    waiting_.erase(next);
    kept_ = entry;
    active_ = entry.name;
    paused_ = std::make_shared<std::atomic<bool>>(false);
    task_.start(
        tr("Training %1").arg(toQt(active_)),
        [workspace = session_.workspace(), entry = std::move(entry), paused = paused_](const Job& job) {
            const LogSubject subject(entry.name);
            const TrainingResult result = entry.chosen
                                              ? train(workspace, entry.name, *entry.chosen, job, paused.get())
                                              : resumeTraining(workspace, entry.name, job, paused.get());
            if (result.finished) {
                scoreFinished(workspace, Run::open(workspace, entry.name), job);
            }
        },
        [this] { conclude(); });
    Q_EMIT started(active_, previous);
}

void TrainingQueue::conclude() {
    const std::string name = std::exchange(active_, {});
    stopping_ = false;
    const bool wasKept = std::exchange(kept_, {}).has_value();
    startNext(name);
    Q_EMIT ended(name);
    session_.refreshRuns();
    if (wasKept) {
        remember();
    } else {
        Q_EMIT changed();
    }
}

} // namespace crosscap
