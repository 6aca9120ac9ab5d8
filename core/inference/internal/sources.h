#pragma once

#include "inference/caption_source.h"
#include "training/internal/checkpoint.h"

namespace crosscap {

/// A run's settings for use on this machine. Throws InputError for an override that training has fixed.
Settings withOverrides(Settings settings, const RunPlan& plan, const Settings& overrides);

struct LoadedNetwork {
    std::unique_ptr<Network> network;
    std::optional<std::int64_t> step;
};
LoadedNetwork loadNetwork(const Workspace& workspace, const Run& run, const WriterChoice& choice,
                          const Job& job);

/// Without a run, the pretrained `vlm` as it was published.
std::unique_ptr<CaptionSource> openModel(const Workspace& workspace, const std::optional<Run>& run,
                                         const WriterChoice& choice, const Job& job);
std::unique_ptr<CaptionSource> openStore(const Workspace& workspace, const Run& run,
                                         const Settings& overrides);

/// It has captions only for the run's target, and for domains that are cut from the same data.
std::unique_ptr<CaptionSource> openImport(const Workspace& workspace, const Run& run,
                                          const Settings& overrides);

/// The adapter's share, where one must serve all pictures.
double shareForAll(const ModelCard& card);

} // namespace crosscap
