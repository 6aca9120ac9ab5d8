#pragma once

#include "data/reading/contents.h"

#include <optional>
#include <string>
#include <vector>

namespace crosscap {

/// An item on its way into a domain.
struct Paired {
    Item item;
    std::string path;                 ///< as the annotations give it
    std::string file;                 ///< becomes Item::file; plain text is much cheaper to keep and compare
    std::optional<Split> splitOfFile; ///< what its caption file is named after
};

struct Pairing {
    std::vector<Paired> items; ///< with ids, in their order
    std::vector<std::string> sentences;
    std::vector<fs::path> annotationFiles;
    std::vector<std::size_t> repeatedParts; ///< of the recipe, whose files were left out
    std::string imageFolder;
};

/// Joins captions to image files, moving them out of `found`, to whose findings it adds what was left over.
/// With `regions`, an image needs features and not a file.
Pairing pairUp(Contents& found, const RegionFeatures* regions, const Job& job);

} // namespace crosscap
