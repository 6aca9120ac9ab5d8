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

/// By hub name or folder.
struct NeededModels {
    std::vector<std::string> names;
    /// If a joint space is needed too, the `encoder.image` that it follows from. That takes a look at the
    /// model.
    std::optional<std::string> jointSpaceOf;

    bool operator==(const NeededModels&) const = default;
};

/// For settings that have a value for all that applies.
NeededModels modelsNeededBy(const Settings& settings);

struct Download {
    std::string model;
    std::int64_t bytes = 0; ///< of its weights
};

enum class MayDownload : bool { No, Yes };

/// Those of the models that are not on this machine yet. Asks the hub, and throws as a download would.
std::vector<Download> pendingDownloads(const Workspace& workspace, const NeededModels& needed,
                                       const Job& job);

/// Downloads the language model that this captioner has in this workspace, if it has one.
void fetchLanguageModel(const Workspace& workspace, const std::string& model, const Job& job);

} // namespace crosscap
