#pragma once

#include "review/corrections.h"
#include "review/review_file.h"

namespace crosscap {

/// The logs that hold the corrections of a review's pictures. Reviews of folders that lie in one another have
/// pictures in common, and must agree on them. So a picture's corrections stay in one log, whichever review
/// makes them: that of the deepest folder which has any, or else of the deepest.
class SharedLogs {
public:
    /// An item of the pictures, and a correction of it whose `image` is not set yet.
    using Change = std::pair<std::size_t, StoredCorrection>;

    SharedLogs(const Workspace& workspace, const std::string& name, const ReviewFile& file,
               std::shared_ptr<const Domain> pictures);

    /// The corrections of each item, by slot. Comes before `add`.
    std::vector<std::vector<StoredCorrection>> read();
    void add(std::vector<Change> changes) const;

private:
    struct Log {
        std::string folder; ///< with its last slash; empty for a domain
        CorrectionLog log;
    };

    /// What that log calls the item; nothing if its folder does not hold it.
    std::optional<std::string> nameIn(const Log& log, std::size_t item) const;

    std::shared_ptr<const Domain> pictures_;
    std::string folder_;
    std::vector<Log> logs_; ///< the deepest first
    std::vector<std::size_t> logOfItem_;
};

} // namespace crosscap
