#include "common/work/task.h"

#include "common/work/background.h"
#include "support/error.h"
#include "support/system.h"

#include <QCoreApplication>

#include <spdlog/spdlog.h>

#include <mutex>
#include <utility>

namespace crosscap {
namespace {

/// Wide, so that a short job never waits behind a training run.
QThreadPool& workers() {
    static QThreadPool* const pool = [] {
        auto* created = new QThreadPool(QCoreApplication::instance());
        created->setMaxThreadCount(64);
        return created;
    }();
    return *pool;
}

} // namespace

struct Task::Attempt {
    std::function<void(const Job&)> work;
    std::stop_source stop;
    std::mutex progressMutex;
    std::optional<Progress> progress;
    std::optional<QString> error;
    bool cancelled = false;

    void run() {
        const Job job{stop.get_token(), [this](const Progress& reported) {
                          const std::scoped_lock lock(progressMutex);
                          progress = reported;
                      }};
        try {
            job.throwIfStopped();
            work(job);
        } catch (const Cancelled&) {
            cancelled = true;
        } catch (const std::exception& thrown) {
            error = QString::fromStdString(failureText(thrown));
        }
        work = nullptr; // what it captured may be large, so it is freed here
    }
};

Task::Task(QObject* parent) : QObject(parent) {
    progressTimer_.setInterval(100);
    connect(&progressTimer_, &QTimer::timeout, this, &Task::publishProgress);
    restTimer_.setSingleShot(true);
    restTimer_.setInterval(std::chrono::seconds(30));
    connect(&restTimer_, &QTimer::timeout, this, [this] {
        Q_EMIT rested();
        workers().start(releaseFreedMemory);
    });
}

Task::~Task() {
    requestStop();
}

void Task::cancel() {
    if (!current_) {
        return;
    }
    requestStop();
    current_.reset();
    done_ = nullptr;
    progressTimer_.stop();
    Q_EMIT finished();
    Q_EMIT cancelled();
}

void Task::requestStop() {
    if (current_) {
        current_->stop.request_stop();
    }
}

bool Task::isAnyRunning() {
    return workers().activeThreadCount() > 0;
}

void Task::waitForAll() {
    waitUntilIdle(workers());
}

void Task::enqueue(const QString& title, std::function<void(const Job&)> work, std::function<void()> done) {
    requestStop();
    current_ = std::make_shared<Attempt>();
    current_->work = std::move(work);
    done_ = std::move(done);
    title_ = title;
    progressTimer_.start();
    if (!workerBusy_) {
        launch();
    }
    Q_EMIT started();
}

void Task::launch() {
    workerBusy_ = true;
    restTimer_.stop();
    runInBackground(
        workers(), [attempt = current_] { attempt->run(); }, *this,
        [this, attempt = current_] { conclude(attempt); });
}

void Task::conclude(const std::shared_ptr<Attempt>& attempt) {
    workerBusy_ = false;
    restTimer_.start();
    if (attempt != current_) {
        if (current_) {
            launch();
        }
        return;
    }
    current_.reset();
    progressTimer_.stop();
    const std::function<void()> done = std::exchange(done_, nullptr);
    const QString title = title_;
    Q_EMIT finished();
    if (attempt->error) {
        spdlog::error("{}: {}", title.toStdString(), attempt->error->toStdString());
        Q_EMIT failed(*attempt->error);
    } else if (attempt->cancelled) {
        Q_EMIT cancelled();
    } else {
        done();
    }
}

void Task::publishProgress() {
    std::optional<Progress> progress;
    {
        const std::scoped_lock lock(current_->progressMutex);
        progress.swap(current_->progress);
    }
    if (progress) {
        Q_EMIT progressed(*progress);
    }
}

} // namespace crosscap
