#pragma once

#include "data/import.h"
#include "data/reading/names.h"

namespace crosscap {

/// A recipe but for its split, which is chosen once the images are known.
struct ProposedRecipe {
    Recipe recipe;
    std::vector<Recipe> splits;  ///< the parts of each split that other files may give
    std::size_t askedSplits = 0; ///< how many of those, at the start, are of the source's split file
    NameIndex pictures;          ///< those that the recipe lists
    Findings findings;
};

/// The only code that guesses what a data set's files mean. `source` has absolute paths.
/// Throws AmbiguousColumns or SeveralDataSets where two readings are plausible.
ProposedRecipe proposeRecipe(const DataSource& source, Rules rules, const Job& job);

} // namespace crosscap
