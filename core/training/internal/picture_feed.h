#pragma once

#include "features/encoders.h"
#include "features/joint_space.h"
#include "features/sentence_projection.h"
#include "methods/training_data.h"
#include "text/codec.h"
#include "training/internal/store_guard.h"

namespace crosscap {

/// Makes of pictures what a run's captioner reads. It keeps its encoders and their caches open. For one
/// thread at a time.
class PictureFeed {
public:
    PictureFeed(fs::path cacheFolder, const Settings& settings, RunPlan plan, RunStores stores = {});

    const RunStores& stores() const { return stores_; }
    std::shared_ptr<JointSpace> space(const Job& job);
    bool encoderKnowsText(const Job& job) const {
        return knowsText(encoders_, cacheFolder_.parent_path(), job);
    }

    /// The encoder's, or their projections onto the target's sentences. Computes what the cache lacks.
    std::shared_ptr<const ImageFeatures> features(const Domain& domain, const std::vector<std::size_t>& items,
                                                  const Job& job);

    /// The same, but for a run that may read few of them: those that an encoder makes wait until they are
    /// read.
    std::shared_ptr<const ImageFeatures> featuresOnDemand(const std::shared_ptr<const Domain>& domain,
                                                          const std::vector<std::size_t>& items,
                                                          const Job& job);

    void addJointVectors(ImageSet& images, const Job& job);

    /// The sentences for each item's prompt, the best first.
    std::vector<std::vector<std::string_view>> promptSentences(const Domain& domain,
                                                               const std::vector<std::size_t>& items,
                                                               bool areTrainedOn, const Job& job);

    struct Prompting {
        bool areTrainedOn = false;                        ///< the target's own training pictures
        std::function<std::string(const Item&)> question; ///< in place of vlm.prompt; may be empty
    };
    /// What each image has in its prompt that others have not, if anything.
    void addPrompts(ImageSet& images, const TextCodec& codec, const Prompting& prompting, const Job& job);

private:
    bool hasOwnRegions(const Domain& domain) const { return domain.regions && encoders_.useRegions; }
    cache::ImageEncoder& encoder(const Job& job);

    fs::path cacheFolder_;
    EncoderOptions encoders_;
    RunPlan plan_;
    Settings settings_;
    RunStores stores_;
    std::optional<SentenceProjection> projection_;
    std::shared_ptr<cache::ImageEncoder> encoder_;
    std::shared_ptr<JointSpace> space_;
};

} // namespace crosscap
