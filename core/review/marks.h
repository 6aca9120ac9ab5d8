#pragma once

#include "review/caption_list.h"
#include "workspace/workspace.h"

#include <map>

namespace crosscap {

/// Some captions of a review, each with its new marks.
using MarkChanges = std::vector<std::pair<std::size_t, Marks>>;

/// One of a picture's captions.
struct CaptionPlace {
    std::size_t item = 0;
    std::int64_t slot = 0; ///< as StoredCorrection::slot

    auto operator<=>(const CaptionPlace&) const = default;
};

/// The marks.jsonl that all reviews of a workspace share. Marks follow a picture that is renamed or moved,
/// and stay with one that is retouched. A copy has its own.
class MarkLog {
public:
    /// `domain` is empty for a folder. `contents` are the pictures', by item.
    MarkLog(const Workspace& workspace, std::string domain, std::shared_ptr<const Domain> pictures,
            std::shared_ptr<const std::vector<std::string>> contents);

    std::map<CaptionPlace, Marks> read() const;
    void add(const std::vector<std::pair<CaptionPlace, Marks>>& changes) const;

private:
    /// Its id in a domain, and else its whole path.
    std::string nameOf(std::size_t item) const;

    fs::path folder_;
    std::string domain_;
    std::shared_ptr<const Domain> pictures_;
    std::shared_ptr<const std::vector<std::string>> contents_;
};

} // namespace crosscap
