#include "review/offers.h"

#include "common/text/download_text.h"
#include "review/likeness.h"
#include "review/review_writing.h"
#include "training/experiment.h"

#include <spdlog/spdlog.h>

namespace crosscap {

/// Only the worker of `searchTask_` touches it.
struct Offers::Finder {
    std::optional<SimilarCaptions> similar;
    std::optional<std::vector<Download>> downloads; ///< nothing until it has looked
    bool hasFailed = false;

    std::vector<Candidate> offers(const Workspace& workspace, const std::shared_ptr<const Domain>& pictures,
                                  std::size_t item, const ReviewedCaptions& reviewed, const Job& job) {
        try {
            if (!downloads && !hasFailed) {
                downloads =
                    pendingDownloads(workspace, {.jointSpaceOf = workspaceEncoders(workspace).image}, job);
            }
            if (hasFailed || !downloads->empty()) {
                return {};
            }
            if (!similar) {
                similar.emplace(workspace, pictures,
                                Job()); // whole, or each move to another picture would restart it
            }
            return similar->offers(item, reviewed, job);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::runtime_error& error) {
            spdlog::info("the captions of similar pictures are not offered: {}", error.what());
            hasFailed = true;
            return {};
        }
    }
};

Offers::Offers(Session& session, ReviewModel& model, QObject* parent)
    : QObject(parent), session_(session), model_(model) {
    connect(&model, &ReviewModel::reviewReplaced, this, &Offers::forget);
    connect(&model, &ReviewModel::captionsChanged, this, [this] {
        if (model_.review()->reviewedCount() != reviewed_) {
            search();
        }
    });
    forget();
}

void Offers::forget() {
    showEntry({});
    downloadTask_.cancel();
    finder_ = std::make_shared<Finder>();
    download_.clear();
}

void Offers::showEntry(std::optional<std::size_t> entry) {
    if (std::exchange(entry_, entry) != entry) {
        writingTask_.cancel();
        searchTask_.cancel();
        candidates_.clear();
        round_ = 0;
        search();
    }
}

void Offers::search() {
    if (!entry_) {
        return;
    }
    const Review& review = *model_.review();
    reviewed_ = review.reviewedCount();
    // A folder is opened to be corrected, so its first correction finds the model loaded. A data set may only
    // be read.
    if (reviewed_ == 0 && !review.file().domain.empty()) {
        return;
    }
    searchTask_.start(
        tr("Finding similar pictures"),
        [finder = finder_, workspace = session_.workspace(), pictures = review.pictures(),
         item = review.itemIndex(*entry_), reviewed = review.reviewedCaptions()](const Job& job) {
            std::vector<Candidate> found = finder->offers(workspace, pictures, item, reviewed, job);
            return std::pair(std::move(found), finder->downloads.value_or(std::vector<Download>()));
        },
        [this](const std::pair<std::vector<Candidate>, std::vector<Download>>& found) {
            download_ = reviewed_ > 0 && !downloadTask_.isRunning() ? downloadsText(found.second) : QString();
            offer(Candidate::Kind::Similar, found.first);
        });
}

void Offers::allowDownload() {
    download_.clear();
    Q_EMIT changed();
    downloadTask_.start(
        tr("Finding similar pictures"),
        [workspace = session_.workspace(), pictures = model_.review()->pictures()](const Job& job) {
            auto finder = std::make_shared<Finder>();
            finder->downloads.emplace();
            finder->similar.emplace(workspace, pictures, job);
            return finder;
        },
        [this](std::shared_ptr<Finder> finder) {
            finder_ = std::move(finder);
            search();
        });
}

void Offers::captionAgain() {
    if (!entry_) {
        return;
    }
    const Review& review = *model_.review();
    writingTask_.start(
        tr("Captioning"),
        [workspace = session_.workspace(), choice = presentWriter(session_.workspace(), review),
         item = review.item(*entry_), round = round_++](const Job& job) {
            const std::unique_ptr<CaptionSource> writer = openWriter(workspace, choice, job);
            writer->setRound(round);
            return writeAgain(*writer, writerTitle(workspace, choice), item, job);
        },
        [this](const std::vector<Candidate>& written) { offer(Candidate::Kind::Model, written); });
}

void Offers::offer(Candidate::Kind kind, const std::vector<Candidate>& candidates) {
    std::erase_if(candidates_, [kind](const Candidate& one) { return one.kind == kind; });
    // What was asked for comes first, where it is seen without scrolling.
    candidates_.insert(kind == Candidate::Kind::Model ? candidates_.begin() : candidates_.end(),
                       candidates.begin(), candidates.end());
    Q_EMIT changed();
}

} // namespace crosscap
