#include "training/internal/picture_feed.h"

#include "models/language/options.h"

namespace crosscap {

PictureFeed::PictureFeed(fs::path cacheFolder, const Settings& settings, RunPlan plan, RunStores stores)
    : cacheFolder_(std::move(cacheFolder)), encoders_(encoderOptions(settings)), plan_(std::move(plan)),
      stores_(std::move(stores)) {
    if (plan_.projects()) {
        projection_.emplace(*stores_.ofTarget, plan_.projection);
    }
}

std::shared_ptr<JointSpace> PictureFeed::space(const Job& job) {
    return space_ = space_ ? space_ : std::make_shared<JointSpace>(encoders_, cacheFolder_, job);
}

std::shared_ptr<const ImageFeatures>
PictureFeed::features(const Domain& domain, const std::vector<std::size_t>& items, const Job& job) {
    if (projection_) {
        stores_.ofTarget->checkSpace(space(job)->identity());
        return projection_->ofPictures(items.empty() ? nullptr : space_->pictures(domain, items, job).get());
    }
    return hasOwnRegions(domain) ? imageFeatures(domain, encoders_, cacheFolder_, job, items)
                                 : encoder(job).features(domain, items, job);
}

std::shared_ptr<const ImageFeatures>
PictureFeed::featuresOnDemand(const std::shared_ptr<const Domain>& domain,
                              const std::vector<std::size_t>& items, const Job& job) {
    return projection_ || hasOwnRegions(*domain) ? features(*domain, items, job)
                                                 : encoder(job).featuresOnDemand(domain, items, job);
}

cache::ImageEncoder& PictureFeed::encoder(const Job& job) {
    encoder_ = encoder_ ? encoder_ : std::make_shared<cache::ImageEncoder>(encoders_, cacheFolder_, job);
    return *encoder_;
}

void PictureFeed::addJointVectors(ImageSet& images, const Job& job) {
    images.embed([&](const Domain& domain, const std::vector<std::size_t>& items) {
        return space(job)->pictures(domain, items, job);
    });
}

void PictureFeed::addPrompts(ImageSet& images, const TextCodec& codec, const Job& job) {
    if (plan_.promptSentences == 0) {
        return;
    }
    const SentenceStore& store = *stores_.ofTraining;
    store.checkSpace(space(job)->identity());
    images.retrieve([&](const Domain& domain, const std::vector<std::size_t>& items) {
        const std::shared_ptr<const UnitVectors> pictures = space_->pictures(domain, items, job);
        std::vector<WordIds> prompts(items.size());
        store.search(queriesOf(domain, items, *pictures), plan_.promptSentences, usualCentring,
                     [&](std::size_t place, const std::vector<SentenceStore::Hit>& hits) {
                         job.throwIfStopped();
                         for (const SentenceStore::Hit& hit : hits) {
                             WordIds tokens =
                                 codec.pieces()->split(' ' + store.sentences()[hit.sentence].text);
                             tokens.resize(std::min(std::ssize(tokens), mostRetrievedTokens));
                             append(tokens, codec.pieces()->split("\n"));
                             // The nearest comes last.
                             prompts[place].insert(prompts[place].begin(), tokens.begin(), tokens.end());
                         }
                     });
        return prompts;
    });
}

} // namespace crosscap
