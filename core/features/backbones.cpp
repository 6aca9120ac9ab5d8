#include "features/backbones.h"

#include "features/fingerprints.h"

#include <mutex>

namespace crosscap {

std::shared_ptr<const pretrained::LanguageModel> sharedLanguageModel(const std::string& name,
                                                                     const fs::path& cacheFolder,
                                                                     const Compute& compute, const Job& job) {
    using pretrained::LanguageModel;
    const LanguageModel::Source source = LanguageModel::open(name, cacheFolder.parent_path(), job);
    const std::string identity =
        source.family + ' ' + cache::contentDigest(source.files, cacheFolder, job).substr(0, 16);
    job.advance("Loading " + name, 0, 0);

    static std::mutex mutex;
    static std::map<std::array<std::string, 3>, std::weak_ptr<const LanguageModel>> loaded;
    const std::scoped_lock lock(mutex);
    std::weak_ptr<const LanguageModel>& held =
        loaded[{identity, compute.device.str(), compute.precisionName()}];
    std::shared_ptr<const LanguageModel> model = held.lock();
    if (!model) {
        held = model = source.load(identity, compute);
    }
    return model;
}

} // namespace crosscap
