#include "features/backbones.h"

#include "features/earned_precision.h"
#include "features/fingerprints.h"
#include "pretrained/model_size.h"
#include "support/system.h"

#include <mutex>

namespace crosscap {

std::shared_ptr<const pretrained::LanguageModel> sharedLanguageModel(const std::string& name,
                                                                     const fs::path& cacheFolder,
                                                                     const ComputeOptions& options,
                                                                     const Job& job) {
    using pretrained::LanguageModel;
    pretrained::checkFits(hub::ModelFiles(name, cacheFolder.parent_path(), job), resolveCompute(options));
    const LanguageModel::Source source = LanguageModel::open(name, cacheFolder.parent_path(), job);
    const std::string identity =
        source.family + ' ' + cache::contentDigest(source.files, cacheFolder, job).substr(0, 16);
    static std::mutex mutex;
    static std::map<std::array<std::string, 3>, std::weak_ptr<const LanguageModel>> loaded;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const LanguageModel> model;
    const Compute compute = earnedPrecision(options, {name, identity, job}, [&](const Compute& tried) {
        model.reset(); // two would take twice the memory
        model = source.load(identity, tried);
        Tensor logits = trialLogits(*model);
        model = tried.borrowsWeights ? nullptr : model;
        return logits;
    });
    std::weak_ptr<const LanguageModel>& held =
        loaded[{identity, compute.device.str(), compute.precisionName()}];
    if (!model || model->about().compute.precisionName() != compute.precisionName()) {
        if (std::shared_ptr<const LanguageModel> shared = held.lock()) {
            return shared;
        }
        model.reset();
        job.advance("Loading " + name, 0, 0);
        model = source.load(identity, compute);
    }
    held = model;
    releaseFreedMemory();
    return model;
}

} // namespace crosscap
