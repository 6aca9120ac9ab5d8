#pragma once

#include "review/caption_files.h"
#include "support/job.h"

#include <map>
#include <set>

namespace crosscap {

/// A file of captions that jobs add to, even at the same time. Its rows follow their pictures to new names,
/// and a model's row goes when its picture is replaced. A row that a person has touched is never dropped.
class GrowingFile {
public:
    /// `pictures` are those of one job, with their contents; its captions do not matter.
    GrowingFile(fs::path file, const CaptionList& pictures, std::string writer);

    /// For each item, whether the file has its caption. Throws InputError if it must not be added to.
    std::vector<bool> captioned() const;

    /// Adds the captions of the pictures that it lacks.
    SaveReport add(const CaptionList& list, const Job& job) const;

    /// Replaces all it holds, but for the captions of pictures under `paths` that got no new one.
    SaveReport replace(const CaptionList& list, const std::vector<fs::path>& paths, const Job& job) const;

private:
    SavedRows readToAdd() const;
    /// Brings the rows up to date with the pictures, and returns whether any has changed.
    bool reconcile(std::vector<SavedRow>& rows, std::vector<std::string>& warnings) const;
    bool followRenamed(std::vector<SavedRow>& rows) const;
    bool fits(const SavedRow& row) const;

    fs::path file_;
    fs::path folder_;
    std::string writer_;
    std::vector<std::string> names_;             ///< by item
    std::map<std::string, std::string> digests_; ///< pictureDigest, by name
};

} // namespace crosscap
