#pragma once

#include "methods/batches.h"
#include "training/internal/checkpoint.h"

namespace crosscap {

/// A run's network, ready to be shown any domain's images. For one thread at a time.
class LoadedRun {
public:
    /// As TrainedCaptioner's.
    LoadedRun(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step,
              const Settings& overrides);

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
    std::shared_ptr<const ImageFeatures> featuresOf(const Domain& domain, const Job& job);

    std::string name_;
    fs::path cacheFolder_;
    std::int64_t step_ = 0;
    std::optional<Network> network_;
    std::map<std::uint64_t, std::shared_ptr<const ImageFeatures>>
        features_; ///< by a hash of the domain's images
};

} // namespace crosscap
