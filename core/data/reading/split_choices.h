#pragma once

#include "data/reading/pairing.h"
#include "data/recipes/proposer.h"

#include <optional>
#include <string>
#include <vector>

namespace crosscap {

/// One way to split a data set that its files offer.
struct SplitChoice {
    Recipe parts;                             ///< each has the split's name
    std::vector<std::optional<Split>> splits; ///< one for each item
    Findings findings;                        ///< to report if it is the one in use

    const std::string& name() const { return parts.front().name; }
};

/// The split that `parts` describe. Nothing if it is not about these images.
std::optional<SplitChoice> readSplit(const Recipe& parts, const Pairing& pairing, const DataSource& source);

/// Those of the proposed splits, and of the data set's own, that fit. The default comes first: that of the
/// split file, else Karpathy's, else another that leaves images to train on, else the seeded one, which is
/// always among them.
std::vector<SplitChoice> splitChoices(const ProposedRecipe& proposed, const Pairing& pairing,
                                      const DataSource& source, const Job& job);

/// Gives each image of a list the class that the list is named after.
void readClasses(const RecipePart& part, Pairing& pairing, const DataSource& source);

} // namespace crosscap
