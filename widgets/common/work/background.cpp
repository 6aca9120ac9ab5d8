#include "common/work/background.h"

#include <QCoreApplication>
#include <QEvent>
#include <QPointer>

#include <memory>
#include <utility>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace crosscap {
namespace {

// ThreadSanitizer cannot see the locks inside Qt's library, so it is told where an object changes threads.
void handOver([[maybe_unused]] void* object) {
#ifdef __SANITIZE_THREAD__
    __tsan_release(object);
#endif
}

void takeOver([[maybe_unused]] void* object) {
#ifdef __SANITIZE_THREAD__
    __tsan_acquire(object);
#endif
}

struct Delivery : QEvent {
    Delivery(QObject& recipient, std::function<void()> call)
        : QEvent(User), owner(&recipient), afterwards(std::move(call)) {}

    QPointer<QObject> owner; ///< looked at on the GUI thread alone
    std::function<void()> afterwards;
};

/// Takes the deliveries, since an owner may be destroyed while a worker posts to it.
class Mailbox : public QObject {
public:
    using QObject::QObject;

protected:
    void customEvent(QEvent* event) override {
        takeOver(event);
        if (const auto* delivery = static_cast<Delivery*>(event); delivery->owner) {
            delivery->afterwards();
        }
    }
};

class Errand : public QRunnable {
public:
    Errand(QThreadPool& pool, std::function<void()> work, Mailbox& mailbox, std::unique_ptr<QEvent> delivery)
        : pool_(pool), work_(std::move(work)), mailbox_(mailbox), delivery_(std::move(delivery)) {}

    void run() override {
        takeOver(this);
        std::exchange(work_, nullptr)();
        handOver(delivery_.get());
        QCoreApplication::postEvent(&mailbox_, delivery_.release());
        handOver(&pool_);
    }

private:
    QThreadPool& pool_;
    std::function<void()> work_;
    Mailbox& mailbox_;
    std::unique_ptr<QEvent> delivery_;
};

} // namespace

void runInBackground(QThreadPool& pool, std::function<void()> work, QObject& owner,
                     std::function<void()> afterwards) {
    static auto* const mailbox = new Mailbox(QCoreApplication::instance());
    auto* errand =
        new Errand(pool, std::move(work), *mailbox, std::make_unique<Delivery>(owner, std::move(afterwards)));
    handOver(errand);
    pool.start(errand);
}

void waitUntilIdle(QThreadPool& pool) {
    pool.waitForDone();
    takeOver(&pool);
}

} // namespace crosscap
