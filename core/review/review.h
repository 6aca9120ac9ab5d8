#pragma once

#include "inference/drafts.h"
#include "review/marks.h"
#include "review/shared_logs.h"

#include <set>

namespace crosscap {

/// A text that a caption could have.
struct Candidate {
    enum class Kind {
        Data,
        Model,
        Corrected,
        Similar, ///< a reviewed caption of a picture that looks alike
    };

    Kind kind = Kind::Data;
    Correction taken; ///< what the caption becomes with it
    std::optional<Flaw> flaw;
    std::string picture; ///< the id of that similar picture

    bool operator==(const Candidate&) const = default;
};

/// Pictures by their items, each with a caption that a person edited or accepted.
using ReviewedCaptions = std::vector<std::pair<std::size_t, std::string>>;

/// Some entries of a review, each with its new correction or with none.
using CorrectionChanges = std::vector<std::pair<std::size_t, std::optional<Correction>>>;

/// Pictures whose captions a person goes through. It has an entry for each caption that a picture came with,
/// or else one. An entry shows its correction, or else the data's text, or else the newest model's. An
/// edit of the data's text goes before an older correction. The pictures' own files are never written to. For
/// one thread at a time.
class Review {
public:
    Review(const Workspace& workspace, const std::string& name, const Job& job);

    const std::string& name() const { return name_; }
    const ReviewFile& file() const { return file_; }
    const std::shared_ptr<const Domain>& pictures() const { return pictures_; }
    fs::path draftsFolder() const { return reviewFolder(workspace_, name_) / "drafts"; }

    std::size_t size() const { return entries_.size(); }
    const Item& item(std::size_t entry) const { return pictures_->items[entries_[entry].item]; }
    std::size_t itemIndex(std::size_t entry) const { return entries_[entry].item; }
    ListedCaption caption(std::size_t entry) const;
    /// As Draft::unsure, while the entry shows a model's text that nobody has reviewed.
    std::vector<std::uint16_t> unsureWords(std::size_t entry) const;
    /// Of every entry, in order.
    CaptionList list() const;
    /// The data's text, then corrections that are in doubt, then each column's.
    std::vector<Candidate> candidates(std::size_t entry) const;

    const std::optional<Correction>& correction(std::size_t entry) const {
        return entries_[entry].correction;
    }
    /// Without those that are rejected or empty.
    ReviewedCaptions reviewedCaptions() const;
    std::size_t reviewedCount() const { return reviewed_; }
    /// Gives the changes that take these back. They are on disk when it returns. If it throws, nothing has
    /// changed.
    CorrectionChanges correct(const CorrectionChanges& changes);

    Marks marksOf(std::size_t entry) const;
    /// As correct() does.
    MarkChanges mark(const MarkChanges& changes);
    /// For each caption in the order in which they were reviewed, the share of its words that were changed.
    std::vector<double> effort() const;

    const StyleRules& style() const { return style_; }
    /// `chosen` are "style.*", and go over those that it has. Throws InputError for a style that nothing
    /// obeys.
    void setStyle(const Settings& chosen);

    /// Takes note that these entries' text files now hold what `list` has for them.
    void noteSavedBeside(const CaptionList& list, const std::vector<std::size_t>& entries);

    /// Makes `column` the first, in place of any of its title or identity.
    void lead(const ReviewColumn& column);
    /// Makes it the first likewise, and gives it drafts that completeDrafts has kept in draftsFolder().
    void takeDrafts(const ReviewColumn& column, const DraftBatch& batch);

private:
    struct Entry {
        std::size_t item = 0;
        std::int64_t slot = 0;
        std::string given;
        std::optional<Correction> correction;
        FirstLook look;
    };

    std::shared_ptr<const Domain> readPictures(const Job& job);
    /// Adds to `settled` the corrections whose data now has another text that is no news.
    void addEntries(std::size_t item, const PictureCorrections& found,
                    std::vector<SharedLogs::Change>& settled);
    SharedLogs::Change changeOf(std::size_t entry, const std::optional<Correction>& correction) const;
    FirstLook lookOf(std::size_t entry, const std::optional<Correction>& correction) const;
    CaptionPlace placeOf(std::size_t entry) const { return {entries_[entry].item, entries_[entry].slot}; }

    Workspace workspace_;
    std::string name_;
    ReviewFile file_;
    std::set<std::string> unreadable_; ///< ids of the pictures whose text file is in doubt
    std::shared_ptr<const Domain> pictures_;
    SharedLogs logs_;
    MarkLog markLog_;
    std::map<CaptionPlace, Marks> marks_;
    StyleRules style_;
    std::vector<Entry> entries_;
    std::map<std::size_t, StoredCorrection> conflicts_;          ///< by entry
    std::map<std::size_t, std::vector<Correction>> suggestions_; ///< by item
    std::vector<Drafts> drafts_;                                 ///< of each column
    std::size_t reviewed_ = 0;
};

} // namespace crosscap
