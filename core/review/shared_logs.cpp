#include "review/shared_logs.h"

#include <algorithm>

namespace crosscap {
namespace {

std::string folderOf(const ReviewFile& file) {
    return file.domain.empty() ? (file.pictures / "").string() : "";
}

} // namespace

SharedLogs::SharedLogs(const Workspace& workspace, const std::string& name, const ReviewFile& file,
                       std::shared_ptr<const Domain> pictures)
    : pictures_(std::move(pictures)), folder_(folderOf(file)),
      logs_{{folder_, CorrectionLog(reviewFolder(workspace, name))}} {
    if (!file.domain.empty()) {
        return;
    }
    for (const auto& [other, review] : soundReviews(workspace)) {
        const std::string folder = folderOf(review);
        if (other != name && review.domain.empty() &&
            (folder.starts_with(folder_) || folder_.starts_with(folder))) {
            logs_.push_back({folder, CorrectionLog(reviewFolder(workspace, other))});
        }
    }
    std::ranges::stable_sort(logs_, std::greater(), [](const Log& log) { return log.folder.size(); });
}

std::optional<std::string> SharedLogs::nameIn(const Log& log, std::size_t item) const {
    const std::string path = folder_ + pictures_->items[item].id;
    return path.starts_with(log.folder) ? std::optional(storedName(path.substr(log.folder.size())))
                                        : std::nullopt;
}

std::vector<std::vector<StoredCorrection>> SharedLogs::read() {
    std::vector<std::vector<StoredCorrection>> ofItems(pictures_->items.size());
    logOfItem_.assign(ofItems.size(), logs_.size());
    for (std::size_t log = 0; log < logs_.size(); ++log) {
        const std::vector<StoredCorrection> stored = logs_[log].log.read();
        for (std::size_t item = 0; item < ofItems.size(); ++item) {
            const std::optional<std::string> image = nameIn(logs_[log], item);
            if (!image || !ofItems[item].empty()) {
                continue;
            }
            const auto found = std::ranges::equal_range(stored, *image, {}, &StoredCorrection::image);
            ofItems[item].assign(found.begin(), found.end());
            if (!found.empty() || logOfItem_[item] == logs_.size()) {
                logOfItem_[item] = log;
            }
        }
    }
    return ofItems;
}

void SharedLogs::add(std::vector<Change> changes) const {
    std::map<std::size_t, std::vector<StoredCorrection>> byLog;
    for (auto& [item, correction] : changes) {
        const std::size_t log = logOfItem_.at(item);
        correction.image = nameIn(logs_[log], item).value();
        byLog[log].push_back(std::move(correction));
    }
    for (const auto& [log, corrections] : byLog) {
        logs_[log].log.add(corrections);
    }
}

} // namespace crosscap
