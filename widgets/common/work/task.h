#pragma once

#include "support/job.h"

#include <QObject>
#include <QTimer>

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

namespace crosscap {

/// Runs a core function on a worker thread and hands its value back on the GUI thread:
///
///     task_.start(tr("Scoring"),
///                 [workspace = session().workspace(), name](const Job& job) { return score(...); },
///                 [this](const Scores& scores) { show(scores); });
///
/// Only the newest work counts: starting again cancels the one before and drops its value. One Task's works
/// never overlap, so they may share an object that is for one thread at a time, such as a CaptionSource.
///
/// Destroying a Task cancels without waiting. So `work` must capture by value, and never `this`; `done` may
/// capture the Task's owner. Give the Task a TaskBar to show its progress and its errors.
class Task : public QObject {
    Q_OBJECT

public:
    explicit Task(QObject* parent = nullptr);
    ~Task() override;

    /// `done` gets what `work(const Job&)` returns, or no argument if that is void.
    template <class Work, class Done>
    void start(const QString& title, Work work, Done done) {
        using Value = std::invoke_result_t<Work&, const Job&>;
        if constexpr (std::is_void_v<Value>) {
            enqueue(title, std::move(work), std::move(done));
        } else {
            auto value = std::make_shared<std::optional<Value>>();
            enqueue(
                title, [value, work = std::move(work)](const Job& job) mutable { value->emplace(work(job)); },
                [value, done = std::move(done)]() mutable { done(std::move(**value)); });
        }
    }

    /// Asks the work to stop, and drops its value.
    void cancel();
    /// Asks the work to stop, but waits for its value: for work that saves its state and returns.
    void requestStop();

    bool isRunning() const { return current_ != nullptr; }
    const QString& title() const { return title_; }

    /// Blocks until every worker thread is idle. For the end of the program, after the Tasks are destroyed.
    static void waitForAll();
    static bool isAnyRunning();

Q_SIGNALS:
    void started();
    /// At most ten times a second.
    void progressed(const crosscap::Progress& progress);
    /// The work threw something other than Cancelled. The message is also logged.
    void failed(const QString& message);
    /// The work was cancelled, by the user or by the owner, and nothing replaced it.
    void cancelled();
    /// Once the work is over, however it ended; before `done`, `failed` or `cancelled`.
    void finished();
    /// It has had no work for a while, so the owner should let go of any model that its works share.
    void rested();

private:
    struct Attempt;

    void enqueue(const QString& title, std::function<void(const Job&)> work, std::function<void()> done);
    void launch();
    void conclude(const std::shared_ptr<Attempt>& attempt);
    void publishProgress();

    std::shared_ptr<Attempt> current_;
    std::function<void()> done_;
    bool workerBusy_ = false;
    QString title_;
    QTimer progressTimer_;
    QTimer restTimer_{this};
};

} // namespace crosscap
