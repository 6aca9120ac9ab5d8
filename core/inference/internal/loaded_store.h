#pragma once

#include "features/joint_space.h"
#include "inference/trained_captioner.h"
#include "methods/retrieval/retriever.h"

namespace crosscap {

/// A run that retrieves, ready to be shown any domain's images. The members are as TrainedCaptioner's.
class LoadedStore {
public:
    LoadedStore(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step,
                const Settings& overrides);

    const Settings& settings() const { return settings_; }
    std::vector<std::string> vocabulary() const;
    std::vector<std::optional<GeneratedCaption>>
    caption(const Domain& domain, const std::vector<std::size_t>& images, const Job& job);
    Matrix embed(const Domain& domain, const std::vector<std::size_t>& images, const Job& job);

private:
    std::shared_ptr<const UnitVectors> vectorsOf(const Domain& domain, const std::vector<std::size_t>& images,
                                                 const Job& job);

    fs::path cacheFolder_;
    Settings settings_;
    Retriever retriever_;
    std::optional<JointSpace> space_;
};

} // namespace crosscap
