#pragma once

#include "data/domain.h"
#include "text/flaws.h"
#include "text/house_style.h"

#include <array>
#include <string_view>

namespace crosscap {

/// Where a caption comes from.
enum class Origin {
    Data,     ///< it came with the picture
    Model,    ///< no person has looked at it
    Edited,   ///< a person changed it
    Accepted, ///< a person took it as it was
    Replaced, ///< a replacement in many captions changed it, and no person has looked at it
};

/// As files have them, in that order.
inline constexpr std::array<std::string_view, 5> originNames{"data", "model", "edited", "accepted",
                                                             "replaced"};

inline std::string originName(Origin origin) {
    return std::string(originNames.at(static_cast<std::size_t>(origin)));
}

inline bool isReviewed(Origin origin) {
    return origin == Origin::Edited || origin == Origin::Accepted;
}

/// What a person must settle about a caption.
enum class Doubt {
    None,
    Conflict,   ///< the data's text was edited after it was corrected; that correction is a candidate
    Suggestion, ///< its picture has changed, or is a copy; the other's correction is a candidate
    Unreadable, ///< the text file beside its picture cannot be read, or is another's too
};

/// What a person has said about a caption, apart from its text.
struct Marks {
    bool rejected = false; ///< it is neither saved nor learned from
    bool flagged = false;
    std::string comment;

    bool operator==(const Marks&) const = default;
};

struct ListedCaption {
    std::size_t item = 0;
    std::string text; ///< empty for none
    Origin origin = Origin::Data;
    std::string writer;              ///< the model that wrote it, or what a person began with
    std::optional<float> confidence; ///< of the leading model, on this picture
    std::string given;               ///< the data's own text
    Doubt doubt = Doubt::None;
    std::optional<Flaw> flaw; ///< of what a model said, if no better text stands in its place
    Marks marks;

    bool isReviewed() const { return crosscap::isReviewed(origin); }
    bool needsLook() const { return doubt != Doubt::None || flaw; }
};

/// Captions with their pictures, as they were at one moment. A picture may have several.
struct CaptionList {
    std::shared_ptr<const Domain> pictures;
    std::vector<ListedCaption> captions;
    std::shared_ptr<const std::vector<std::string>> contents; ///< pictureContents, by item; may be null
    StyleRules style{HouseStyle()};
    bool isDataSet = false; ///< whose pictures have splits

    const Item& itemOf(const ListedCaption& caption) const { return pictures->items[caption.item]; }
};

/// Which captions of a review.
enum class Only { All, Unreviewed, Reviewed, Edited, Doubtful, OffStyle, Flagged, Rejected };

/// As the command line has them, in that order.
inline const std::vector<std::string> onlyNames{"all",      "unreviewed", "reviewed", "edited",
                                                "doubtful", "off-style",  "flagged",  "rejected"};

inline bool isAmong(const ListedCaption& caption, Only only, const StyleRules& style) {
    switch (only) {
    case Only::All:
        break;
    case Only::Unreviewed:
        return !caption.isReviewed() && !caption.marks.rejected;
    case Only::Reviewed:
        return caption.isReviewed();
    case Only::Edited:
        return caption.origin == Origin::Edited;
    case Only::Doubtful:
        return caption.needsLook();
    case Only::OffStyle:
        return !caption.marks.rejected && !style.breaches(caption.text).empty();
    case Only::Flagged:
        return caption.marks.flagged || !caption.marks.comment.empty();
    case Only::Rejected:
        return caption.marks.rejected;
    }
    return true;
}

} // namespace crosscap
