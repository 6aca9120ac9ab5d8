#pragma once

#include "review/caption_list.h"

namespace crosscap {

/// What a person made of a caption.
struct Correction {
    std::string text;
    Origin origin = Origin::Edited; ///< or Accepted, or Replaced
    std::string writer;

    bool operator==(const Correction&) const = default;
};

/// The moment at which a person first reviewed a caption.
struct FirstLook {
    std::int64_t time = 0; ///< in milliseconds since 1970; 0 if it is not known
    std::string offered;   ///< the text that they began with
};

struct StoredCorrection {
    std::string image;     ///< storedName of the item's id
    std::string picture;   ///< pictureContents of its file; empty without a file, and from earlier releases
    std::int64_t slot = 0; ///< which of that image's captions
    std::string was;       ///< the data's own text there
    std::uintmax_t pictureBytes = 0;      ///< by which a moved folder is known
    std::optional<Correction> correction; ///< nothing takes an earlier one back
    FirstLook look;
};

/// An id that is not UTF-8 is escaped, since JSON cannot hold it.
std::string storedName(const std::string& id);
/// The id of which this is the storedName.
std::string idOfStoredName(const std::string& name);

/// The corrections.jsonl of a review. Several processes may add to it.
class CorrectionLog {
public:
    explicit CorrectionLog(const fs::path& reviewFolder)
        : file_(reviewFolder / "corrections.jsonl"), lock_(reviewFolder / "lock") {}

    /// The last word on each caption, by image, picture and slot.
    std::vector<StoredCorrection> read() const;
    void add(const std::vector<StoredCorrection>& corrections) const;

private:
    fs::path file_;
    fs::path lock_;
};

} // namespace crosscap
