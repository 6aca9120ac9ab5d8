#pragma once

#include "features/encoders.h"
#include "methods/batches.h"
#include "training/internal/pretrained_parts.h"

namespace crosscap {

/// Throws InputError, with the steps that the run has.
void checkHasCheckpoint(const Run& run, std::int64_t step);

/// A run's settings for use on this machine. Throws InputError for an override that training has fixed.
Settings withOverrides(Settings settings, const Settings& overrides);

/// A run's network, ready to be shown any domain's images. For one thread at a time.
class LoadedRun {
public:
    /// As TrainedCaptioner's.
    LoadedRun(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step,
              const Settings& overrides, const Job& job);
    LoadedRun(const Workspace& workspace, const Settings& settings, const Job& job);

    std::int64_t step() const { return step_; }
    const Network& network() const { return *network_; }

    /// `places` says where in `images` each image of the batch is.
    using BatchHandler = std::function<void(const ImageBatch& batch, std::span<const std::size_t> places)>;

    /// Hands over the readable ones of `images` in batches, without gradients, and reports that as `task`.
    void forBatches(const Domain& domain, const std::vector<std::size_t>& images, std::string_view task,
                    const Job& job, const BatchHandler& handle);

    /// Throws InputError if it cannot be read.
    ImageBatch image(const Domain& domain, std::size_t item);

private:
    std::shared_ptr<const ImageFeatures> featuresOf(const Domain& domain,
                                                    const std::vector<std::size_t>& images, const Job& job);

    std::string name_;
    std::int64_t step_ = 0;
    std::optional<PretrainedParts> parts_;
    std::optional<Network> network_;
    fs::path cacheFolder_;
    std::optional<cache::ImageEncoder> encoder_;    ///< kept, so that a long job reads its weights once
    std::shared_ptr<const ImageFeatures> features_; ///< the last that were asked for
    std::uint64_t featuresKey_ = 0;
};

} // namespace crosscap
