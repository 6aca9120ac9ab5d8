#pragma once

#include "runs/run.h"

namespace crosscap {

inline constexpr const char* pretrainedCaveat =
    "A pretrained model may have seen the pictures or captions of a domain that is called unseen here.";

/// The pretrained models on which a run rests.
struct PretrainedModels {
    std::vector<std::string> names;
    std::string
        imageEncoder; ///< ImageFeatures::identity, or JointSpace::identity; empty without a checkpoint
};

/// With those of the runs that it started from. None for imported captions, of which nothing is known.
PretrainedModels pretrainedModelsOf(const Workspace& workspace, const Run& run);

} // namespace crosscap
