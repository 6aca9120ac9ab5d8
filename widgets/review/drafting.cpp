#include "review/drafting.h"

#include "common/work/log_subject.h"
#include "review/review_writing.h"

#include <spdlog/spdlog.h>

#include <mutex>

namespace crosscap {

/// What the worker has written, until the window takes it.
struct Drafting::Inbox {
    std::mutex mutex;
    ReviewColumn column;
    DraftBatch drafts;
};

Drafting::Drafting(Session& session, ReviewModel& model, QObject* parent)
    : QObject(parent), session_(session), model_(model) {
    poll_.setInterval(200);
    connect(&poll_, &QTimer::timeout, this, &Drafting::takeDrafts);
    connect(&task_, &Task::finished, this, [this] {
        poll_.stop();
        takeDrafts();
    });
}

void Drafting::start(const WriterChoice& choice, std::vector<std::size_t> entries) {
    const Review& review = *model_.review();
    task_.cancel();
    inbox_ = std::make_shared<Inbox>();
    poll_.start();
    task_.start(
        tr("Captioning"),
        [workspace = session_.workspace(), choice = choice, folder = review.draftsFolder(),
         pictures = review.pictures(), items = itemsToCaption(review, std::move(entries)),
         inbox = inbox_](const Job& job) {
            const LogSubject subject(choice.run);
            const auto post = [&](const ReviewColumn& column, const DraftBatch& batch) {
                const std::scoped_lock lock(inbox->mutex);
                inbox->column = column;
                append(inbox->drafts, batch);
            };
            const std::vector<std::string> missing =
                writeDrafts(workspace, choice, folder, *pictures, items, post, job);
            std::ranges::for_each(missing, [](const std::string& warning) { spdlog::warn("{}", warning); });
            if (!missing.empty()) {
                throw InputError(
                    tr("%1 pictures got no caption. The log says why.").arg(missing.size()).toStdString());
            }
        },
        [] {});
}

void Drafting::takeDrafts() {
    std::unique_lock lock(inbox_->mutex);
    const DraftBatch drafts = std::exchange(inbox_->drafts, {});
    const ReviewColumn column = inbox_->column;
    lock.unlock();
    try {
        if (!drafts.empty()) {
            model_.takeDrafts(column, drafts);
        }
    } catch (const std::runtime_error& error) {
        Q_EMIT model_.savingFailed(QString::fromUtf8(error.what()));
    }
}

} // namespace crosscap
