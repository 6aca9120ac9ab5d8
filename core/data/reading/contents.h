#pragma once

#include "data/reading/annotations.h"
#include "data/reading/names.h"

namespace crosscap {

/// The files of a data set, read but not yet joined to one another.
struct Contents {
    std::vector<Annotations> captions; ///< none for images or features alone
    NameIndex images;
    bool imagesWereGiven = false; ///< else they are only what happened to be near the annotations
    /// While a recipe is being proposed: a file that describes the same images again is left out.
    bool dropsRepeats = false;
    Findings findings;
};

} // namespace crosscap
