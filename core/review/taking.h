#pragma once

#include "data/reading/item_finder.h"
#include "review/review.h"

namespace crosscap {

/// Finds a review's pictures by their ids or their paths.
ItemFinder finderOfPictures(const Domain& pictures);

/// A colleague's caption that was not taken, since the review has another that a person chose.
struct TakingConflict {
    std::size_t entry = 0;
    std::string theirs;
};

struct Taking {
    CorrectionChanges changes;
    std::vector<TakingConflict> conflicts;
    std::vector<std::string> warnings;
};

/// What it means to take the corrections in a table of captions, which may be any that `add` reads. Of one
/// that Crosscap saved, only the rows that a person reviewed or changed count. With `overwrite` there are no
/// conflicts. Throws InputError if it names none of the review's pictures.
Taking takingFrom(const fs::path& file, const Review& review, bool overwrite);

} // namespace crosscap
