#pragma once

#include "common/session.h"
#include "review/review_model.h"

namespace crosscap {

/// Has a review's captions written, and hands them to the model as they come.
class Drafting : public QObject {
    Q_OBJECT

public:
    Drafting(Session& session, ReviewModel& model, QObject* parent);

    /// Captions the pictures of these entries, in that order but with the reviewed ones last.
    void start(const WriterChoice& choice, std::vector<std::size_t> entries);
    Task& task() { return task_; }

private:
    struct Inbox;

    void takeDrafts();

    Session& session_;
    ReviewModel& model_;
    std::shared_ptr<Inbox> inbox_;
    QTimer poll_;
    Task task_;
};

} // namespace crosscap
