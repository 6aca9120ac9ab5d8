#include "review/shared_logs.h"

#include "inference/drafts.h"

#include <algorithm>
#include <unordered_map>

namespace crosscap {
namespace {

std::string reviewedFolder(const ReviewFile& file) {
    return file.domain.empty() ? (file.pictures / "").string() : "";
}

std::ptrdiff_t commonEnding(const std::string& one, const std::string& other) {
    return std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first - one.rbegin();
}

} // namespace

struct SharedLogs::Record {
    std::size_t log = 0;
    std::string path;
    std::vector<StoredCorrection> corrections;
    std::optional<std::size_t> namesake; ///< the item that has its path now
    std::optional<std::size_t> owner;    ///< the item that it is of

    const std::string& picture() const { return corrections.front().picture; }
    std::uintmax_t bytes() const { return corrections.front().pictureBytes; }

    void suggestTo(PictureCorrections& found) const {
        for (const StoredCorrection& stored : corrections) {
            found.suggested.push_back(*stored.correction);
        }
    }
};

SharedLogs::SharedLogs(const Workspace& workspace, const std::string& name, const ReviewFile& file,
                       std::shared_ptr<const Domain> pictures, const Job& job)
    : cacheFolder_(workspace.cacheFolder()), pictures_(std::move(pictures)),
      contents_(std::make_shared<const std::vector<std::string>>(
          pictureContents(*pictures_, firstIndices(pictures_->items.size()), cacheFolder_, job))),
      folder_(reviewedFolder(file)) {
    std::vector<std::pair<std::string, std::string>> reviews{{folder_, name}};
    for (const auto& [other, review] :
         file.domain.empty() ? soundReviews(workspace) : std::map<std::string, ReviewFile>()) {
        if (other != name && review.domain.empty()) {
            reviews.emplace_back(reviewedFolder(review), other);
        }
    }
    std::ranges::stable_sort(reviews, std::greater(), [](const auto& review) { return review.first.size(); });
    std::size_t ownLog = 0;
    for (const auto& [folder, review] : reviews) {
        ownLog = review == name ? logs_.size() : ownLog;
        logs_.push_back({folder, CorrectionLog(reviewFolder(workspace, review))});
    }
    for (std::size_t item = 0; item < pictures_->items.size(); ++item) {
        std::error_code noFile;
        homes_.push_back({ownLog, (*contents_)[item],
                          file.domain.empty() ? fs::file_size(pictures_->items[item].file, noFile) : 0});
    }
}

std::vector<SharedLogs::Record> SharedLogs::readRecords() const {
    std::vector<Record> records;
    for (std::size_t log = 0; log < logs_.size(); ++log) {
        for (StoredCorrection& stored : logs_[log].log.read()) {
            std::string path = logs_[log].folder + idOfStoredName(stored.image);
            if (records.empty() || records.back().log != log || records.back().path != path ||
                records.back().picture() != stored.picture) {
                records.push_back({log, std::move(path)});
            }
            records.back().corrections.push_back(std::move(stored));
        }
    }
    // Of two for one picture, that which knows its content counts, and then that of the deepest folder.
    std::ranges::stable_partition(records, [](const Record& record) { return !record.picture().empty(); });
    return records;
}

/// Earlier releases noted only a picture's size, and in a domain not even that.
bool SharedLogs::isOf(const Record& record, std::size_t item) const {
    const Home& home = homes_[item];
    return record.picture().empty() || home.picture.empty() ? record.bytes() == home.bytes
                                                            : record.picture() == home.picture;
}

void SharedLogs::findInPlace(std::vector<Record>& records, std::vector<PictureCorrections>& found) {
    std::unordered_map<std::string, std::size_t> itemOfPath;
    for (std::size_t item = 0; !records.empty() && item < found.size(); ++item) {
        itemOfPath.emplace(pathOf(item), item);
    }
    for (Record& record : records) {
        const auto known = itemOfPath.find(record.path);
        if (known == itemOfPath.end()) {
            continue;
        }
        const std::size_t item = known->second;
        record.namesake = item;
        if (!isOf(record, item)) {
            continue;
        }
        if (found[item].own.empty()) {
            record.owner = item;
            found[item].own = record.corrections;
            homes_[item].log = record.log;
            homes_[item].picture = record.picture().empty() ? homes_[item].picture : record.picture();
        } else {
            record.corrections.clear();
        }
    }
    std::erase_if(records, [](const Record& record) { return record.corrections.empty(); });
}

bool SharedLogs::isStillInPlace(const Record& record) const {
    std::error_code absent;
    if (record.namesake || folder_.empty() || fs::file_size(record.path, absent) != record.bytes()) {
        return false;
    }
    return record.picture().empty() ||
           pictureContents({.items = {{.file = record.path}}}, {0}, cacheFolder_, {}).front() ==
               record.picture();
}

void SharedLogs::findMoved(std::vector<Record>& records, std::vector<PictureCorrections>& found) const {
    if (std::ranges::all_of(records, [](const Record& record) { return record.owner.has_value(); })) {
        return;
    }
    std::unordered_map<std::string_view, std::vector<std::size_t>> byContent;
    std::unordered_map<std::uintmax_t, std::vector<std::size_t>> bySize;
    for (std::size_t item = 0; item < found.size(); ++item) {
        byContent[homes_[item].picture].push_back(item);
        bySize[homes_[item].bytes].push_back(item);
    }
    for (Record& record : records) {
        const bool knowsContent = !record.picture().empty();
        if (record.owner || (!knowsContent && folder_.empty())) {
            continue;
        }
        std::vector<std::size_t> fitting =
            knowsContent ? byContent[record.picture()] : bySize[record.bytes()];
        // A size is proof only with the same name, or where no other picture of the same folder has it.
        const bool sizeTells = fitting.size() == 1 && record.path.starts_with(folder_);
        std::erase_if(fitting, [&](std::size_t item) {
            const bool hasItsName =
                pictures_->items[item].file.filename() == fs::path(record.path).filename();
            return !found[item].own.empty() || !(knowsContent || sizeTells || hasItsName);
        });
        if (fitting.empty()) {
            continue;
        }
        if (isStillInPlace(record)) {
            std::ranges::for_each(fitting, [&](std::size_t copy) { record.suggestTo(found[copy]); });
            continue;
        }
        record.owner = std::ranges::max(
            fitting, {}, [&](std::size_t item) { return commonEnding(pathOf(item), record.path); });
        found[*record.owner].own = record.corrections;
    }
}

void SharedLogs::noteNewPlaces(const std::vector<Record>& records) const {
    std::vector<Change> renewed;
    std::map<std::size_t, std::vector<StoredCorrection>> outdated;
    for (const Record& record : records) {
        if (!record.owner ||
            (record.owner == record.namesake && record.picture() == homes_[*record.owner].picture)) {
            continue;
        }
        for (const StoredCorrection& stored : record.corrections) {
            renewed.emplace_back(*record.owner, stored);
            outdated[record.log].push_back({stored.image, stored.picture, stored.slot});
        }
    }
    ignoreInputError([&] {
        add(std::move(renewed)); // first, so that a kill loses nothing
        for (const auto& [log, corrections] : outdated) {
            logs_[log].log.add(corrections);
        }
    });
}

std::vector<PictureCorrections> SharedLogs::read() {
    std::vector<PictureCorrections> found(pictures_->items.size());
    std::vector<Record> records = readRecords();
    findInPlace(records, found);
    findMoved(records, found);
    for (const Record& record : records) {
        if (record.namesake && !record.owner) {
            record.suggestTo(found[*record.namesake]);
        } else if (record.namesake && record.owner != record.namesake) {
            std::vector<std::string>& texts = found[*record.namesake].leftBehind;
            for (const StoredCorrection& stored : record.corrections) {
                texts.insert(texts.end(), {stored.was, stored.correction->text});
            }
        }
    }
    noteNewPlaces(records);
    return found;
}

void SharedLogs::add(std::vector<Change> changes) const {
    std::map<std::size_t, std::vector<StoredCorrection>> byLog;
    for (auto& [item, correction] : changes) {
        const Home& home = homes_.at(item);
        correction.image = storedName(pathOf(item).substr(logs_[home.log].folder.size()));
        correction.picture = home.picture;
        correction.pictureBytes = home.bytes;
        byLog[home.log].push_back(std::move(correction));
    }
    for (const auto& [log, corrections] : byLog) {
        logs_[log].log.add(corrections);
    }
}

} // namespace crosscap
