#pragma once

#include "data/domain.h"

#include <array>
#include <string_view>

namespace crosscap {

/// Where a caption comes from.
enum class Origin {
    Data,     ///< it came with the picture
    Model,    ///< no person has looked at it
    Edited,   ///< a person changed it
    Accepted, ///< a person took it as it was
};

/// As files have them, in that order.
inline constexpr std::array<std::string_view, 4> originNames{"data", "model", "edited", "accepted"};

inline std::string originName(Origin origin) {
    return std::string(originNames.at(static_cast<std::size_t>(origin)));
}

struct ListedCaption {
    std::size_t item = 0;
    std::string text; ///< empty for none
    Origin origin = Origin::Data;
    std::string writer;              ///< the model that wrote it, or what a person began with
    std::optional<float> confidence; ///< of the leading model, on this picture

    bool isReviewed() const { return origin == Origin::Edited || origin == Origin::Accepted; }
};

/// Captions with their pictures, as they were at one moment. A picture may have several.
struct CaptionList {
    std::shared_ptr<const Domain> pictures;
    std::vector<ListedCaption> captions;

    const Item& itemOf(const ListedCaption& caption) const { return pictures->items[caption.item]; }
};

/// Which captions of a review.
enum class Only { All, Unreviewed, Reviewed, Edited };

inline bool isAmong(const ListedCaption& caption, Only only) {
    return only == Only::All || (only == Only::Edited ? caption.origin == Origin::Edited
                                                      : caption.isReviewed() == (only == Only::Reviewed));
}

} // namespace crosscap
