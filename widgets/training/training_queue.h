#pragma once

#include "common/session.h"

#include <atomic>
#include <deque>

namespace crosscap {

/// Trains the runs that this window asks for, one at a time. One that fails does not stop the rest.
class TrainingQueue : public QObject {
    Q_OBJECT

public:
    explicit TrainingQueue(Session& session, QObject* parent = nullptr);

    struct Entry {
        std::string name;
        std::optional<Settings> chosen; ///< none to resume the run
        bool held = false;              ///< it came back with the workspace, and waits for release()
    };
    /// Refuses, through `failed`, a name that is already active or waiting.
    void add(Entry entry);
    void remove(const std::string& name);
    const std::deque<Entry>& waiting() const { return waiting_; }
    bool isWaiting(const std::string& name) const;
    bool isHeld() const;
    void release();

    bool isBusy() const { return !active_.empty(); }
    /// The run that is training, or whose features are being prepared. Empty for none.
    const std::string& active() const { return active_; }
    Task& task() { return task_; }

    bool isPaused() const { return isBusy() && *paused_ && !stopping_; }
    void setPaused(bool paused);
    bool isStopping() const { return stopping_; }
    /// The active run saves a checkpoint, and the next one starts.
    void stop();
    /// The same, but none is next. The workspace still remembers them all.
    void stopAll();

Q_SIGNALS:
    void changed();
    /// `previous` is the run that it follows; empty if the queue was idle.
    void started(const std::string& name, const std::string& previous);
    void failed(const std::string& name, const QString& message);
    /// However it ended.
    void ended(const std::string& name);

private:
    void startNext(const std::string& previous);
    void conclude();
    /// The active one, then those that wait.
    std::vector<Entry> entries() const;
    void remember();
    void recall();
    void tellSession();
    void followRenamedRun(const std::string& name, const std::string& newName);

    Session& session_;
    std::deque<Entry> waiting_;
    std::string active_;
    std::optional<Entry> kept_; ///< the active one, unless its workspace is being left
    std::shared_ptr<std::atomic<bool>> paused_;
    bool stopping_ = false;
    Task task_;
};

} // namespace crosscap
