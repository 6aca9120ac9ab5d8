#pragma once

#include "review/corrections.h"
#include "review/review_file.h"

namespace crosscap {

/// What the logs hold for one picture.
struct PictureCorrections {
    std::vector<StoredCorrection> own;   ///< by slot
    std::vector<Correction> suggested;   ///< made for its copy, or for what its name stood for before
    std::vector<std::string> leftBehind; ///< the captions of a picture that had its name, and now has another
};

/// The logs that hold the corrections of a review's pictures. A correction belongs to a picture's content,
/// and its name only tells copies apart. All reviews of folders read one another's logs, so a picture keeps
/// its corrections wherever it is moved.
class SharedLogs {
public:
    /// An item of the pictures, and a correction of it that does not say yet whose it is.
    using Change = std::pair<std::size_t, StoredCorrection>;

    SharedLogs(const Workspace& workspace, const std::string& name, const ReviewFile& file,
               std::shared_ptr<const Domain> pictures, const Job& job);

    const std::shared_ptr<const std::vector<std::string>>& contents() const { return contents_; }

    /// By item. It notes in the logs where pictures have gone, and the content of those that earlier releases
    /// knew by name. Comes before `add`.
    std::vector<PictureCorrections> read();
    void add(std::vector<Change> changes) const;

private:
    struct Log {
        std::string folder; ///< with its last slash; empty for a domain
        CorrectionLog log;
    };

    /// Where an item's corrections are kept.
    struct Home {
        std::size_t log = 0;
        std::string picture; ///< as StoredCorrection::picture
        std::uintmax_t bytes = 0;
    };

    /// The stored corrections of one picture.
    struct Record;

    std::string pathOf(std::size_t item) const { return folder_ + pictures_->items[item].id; }
    std::vector<Record> readRecords() const;
    bool isOf(const Record& record, std::size_t item) const;
    void findInPlace(std::vector<Record>& records, std::vector<PictureCorrections>& found);
    void findMoved(std::vector<Record>& records, std::vector<PictureCorrections>& found) const;
    bool isStillInPlace(const Record& record) const;
    void noteNewPlaces(const std::vector<Record>& records) const;

    fs::path cacheFolder_;
    std::shared_ptr<const Domain> pictures_;
    std::shared_ptr<const std::vector<std::string>> contents_;
    std::string folder_;
    std::vector<Log> logs_; ///< the deepest first
    std::vector<Home> homes_;
};

} // namespace crosscap
