#pragma once

#include "common/session.h"
#include "review/review_model.h"

namespace crosscap {

/// Finds more texts for the entry in view: the captions of similar pictures and, on request, new ones of the
/// model.
class Offers : public QObject {
    Q_OBJECT

public:
    Offers(Session& session, ReviewModel& model, QObject* parent);

    void showEntry(std::optional<std::size_t> entry);
    const std::vector<Candidate>& candidates() const { return candidates_; }
    /// Replaces the model's alternatives with others.
    void captionAgain();
    Task& writingTask() { return writingTask_; }
    bool isSearching() const { return searchTask_.isRunning(); }

    /// What finding similar pictures would download. Empty if nothing, or once that is allowed.
    const QString& download() const { return download_; }
    void allowDownload();
    Task& downloadTask() { return downloadTask_; }

Q_SIGNALS:
    void changed();

private:
    struct Finder;

    void forget();
    void search();
    /// In place of those of that kind.
    void offer(Candidate::Kind kind, const std::vector<Candidate>& candidates);

    Session& session_;
    ReviewModel& model_;
    std::optional<std::size_t> entry_;
    std::vector<Candidate> candidates_;
    std::shared_ptr<Finder> finder_;
    std::size_t reviewed_ = 0; ///< when it last searched
    std::uint64_t round_ = 0;
    QString download_;
    Task searchTask_;
    Task downloadTask_;
    Task writingTask_;
};

} // namespace crosscap
