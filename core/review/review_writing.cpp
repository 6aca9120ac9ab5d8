#include "review/review_writing.h"

#include "training/experiment.h"

namespace crosscap {
namespace {

std::string lastTaughtOnFolders(const Workspace& workspace) {
    const std::map<std::string, ReviewFile> reviews = soundReviews(workspace);
    std::pair newest(fs::file_time_type::min(), std::string());
    for (const std::string& name : runNames(workspace)) {
        ignoreInputError([&] {
            const Run run = Run::open(workspace, name);
            const std::string target = readOptions<ExperimentOptions>(run.settings()).target;
            const auto review = reviews.find(target.substr(0, target.rfind(correctedSuffix)));
            if (review != reviews.end() && review->second.domain.empty() && isTaught(workspace, run) &&
                run.status().state == RunState::Finished) {
                std::error_code absent;
                newest = std::max(newest, std::pair(fs::last_write_time(run.eventsFile(), absent), name));
            }
        });
    }
    return newest.second;
}

} // namespace

std::vector<std::size_t> itemsToCaption(const Review& review, std::vector<std::size_t> entries) {
    std::ranges::stable_partition(entries, [&](std::size_t entry) { return !review.correction(entry); });
    std::vector<std::size_t> items;
    std::vector<bool> listed(review.pictures()->items.size());
    for (const std::size_t entry : entries) {
        if (const std::size_t item = review.itemIndex(entry); !listed[item]) {
            listed[item] = true;
            items.push_back(item);
        }
    }
    return items;
}

std::vector<std::string> writeDrafts(const Workspace& workspace, const WriterChoice& choice,
                                     const fs::path& draftsFolder, const Domain& pictures,
                                     const std::vector<std::size_t>& items,
                                     const std::function<void(const ReviewColumn&, const DraftBatch&)>& take,
                                     const Job& job) {
    const std::unique_ptr<CaptionSource> writer = openWriter(workspace, choice, job);
    const ReviewColumn column = columnOf(workspace, choice, *writer, job);
    const Drafts drafts = completeDrafts(*writer, draftsFolder, workspace.cacheFolder(), pictures, items,
                                         std::bind_front(take, column), job);
    std::vector<std::string> warnings;
    for (const std::size_t item : items) {
        if (!drafts[item] || (drafts[item]->flaw && drafts[item]->flaw != Flaw::Style)) {
            warnings.push_back(pictures.items[item].image + ": got no caption; " +
                               whyNoCaption(drafts[item]));
        }
    }
    return warnings;
}

std::vector<Candidate> writeAgain(CaptionSource& writer, const std::string& title, const Item& item,
                                  const Job& job) {
    constexpr std::size_t count = 4;
    std::vector<Candidate> candidates;
    std::optional<Draft> failed;
    const auto keep = [&](std::size_t /*place*/, const std::vector<GeneratedCaption>& captions) {
        for (const GeneratedCaption& caption : captions) {
            if (caption.flaw && caption.flaw != Flaw::Style) {
                failed = draftOf(caption);
            } else {
                appendOnce(candidates,
                           {Candidate::Kind::Model, {caption.text, Origin::Accepted, title}, caption.flaw});
            }
        }
    };
    writer.write({.items = {item}}, {0}, count, keep, job);
    if (candidates.empty()) {
        throw InputError(item.image + ": got no caption; " + whyNoCaption(failed));
    }
    return candidates;
}

WriterChoice presentWriter(const Workspace& workspace, const Review& review) {
    const ReviewFile& file = review.file();
    WriterChoice choice;
    if (!file.columns.empty()) {
        choice = file.columns.front().choice;
    } else if (file.domain.empty()) {
        choice.run = lastTaughtOnFolders(workspace);
    }
    if (!choice.run.empty() && !Run::find(workspace, choice.run)) {
        choice = {};
    }
    choice.style = review.style().style();
    return choice;
}

bool isTaught(const Workspace& workspace, const Run& run) {
    const std::string target = readOptions<ExperimentOptions>(run.settings()).target;
    return run.plan().protocol == Protocol::UpperBound && contains(workspace.domainNames(), target) &&
           workspace.isOfCorrections(target);
}

} // namespace crosscap
