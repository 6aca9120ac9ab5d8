#pragma once

#include "data/recipes/companions.h"

namespace crosscap {

/// A split for each of `files` that gives one, and for each folder of lists among `texts`. A list in one of
/// `homeFolders` is not named after its folder, whose name would change when the data is moved.
std::vector<Recipe> proposeSplits(const std::vector<Proposal>& files, const PathList& texts,
                                  const std::vector<fs::path>& homeFolders, const Evidence& evidence);

/// Those of the source's split file.
std::vector<Recipe> proposeAskedSplits(const Evidence& evidence, const Job& job);

/// Lists that are named after a class and hold its images, as RSICD has them.
std::optional<RecipePart> proposeClasses(const PathList& texts, const Evidence& evidence);

} // namespace crosscap
