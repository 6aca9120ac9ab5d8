#include "training/internal/picture_feed.h"

#include "methods/voted_sentences.h"
#include "models/language/options.h"
#include "pretrained/captioners/vlm_family.h"

namespace crosscap {

PictureFeed::PictureFeed(fs::path cacheFolder, const Settings& settings, RunPlan plan, RunStores stores)
    : cacheFolder_(std::move(cacheFolder)), encoders_(encoderOptions(settings)), plan_(std::move(plan)),
      settings_(settings), stores_(std::move(stores)) {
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

std::vector<std::vector<std::string_view>> PictureFeed::promptSentences(const Domain& domain,
                                                                        const std::vector<std::size_t>& items,
                                                                        bool areTrainedOn, const Job& job) {
    if (plan_.promptSentences == 0 || items.empty()) {
        return std::vector<std::vector<std::string_view>>(items.size());
    }
    const SentenceStore& store = plan_.keepsTargetStore() ? *stores_.ofTarget : *stores_.ofTraining;
    store.checkSpace(space(job)->identity());
    const std::shared_ptr<const UnitVectors> pictures = space_->pictures(domain, items, job);
    const std::vector<SentenceStore::Query> queries = queriesOf(domain, items, *pictures);
    std::vector<std::vector<std::size_t>> rows(items.size());
    if (plan_.keepsTargetStore()) {
        rows = votedSentences(store, queries, plan_.promptSentences, settings_, areTrainedOn, job);
    } else {
        store.search(queries, plan_.promptSentences, usualCentring,
                     [&](std::size_t place, const std::vector<SentenceStore::Hit>& hits) {
                         job.throwIfStopped();
                         rows[place] = mapped(hits, &SentenceStore::Hit::sentence);
                     });
    }
    return mapped(rows, [&](const std::vector<std::size_t>& own) {
        return mapped(own, [&](std::size_t row) { return std::string_view(store.sentences()[row].text); });
    });
}

void PictureFeed::addPrompts(ImageSet& images, const TextCodec& codec, const Prompting& prompting,
                             const Job& job) {
    if (plan_.promptSentences == 0 && !prompting.question) {
        return;
    }
    const Pieces& pieces = *codec.pieces();
    const bool asks = settings_.contains(visionLanguageSetting);
    const std::string usual = asks ? readOptions<VlmOptions>(settings_).prompt : "";
    const auto questionOn = [&](const Item& item) {
        return asks
                   ? encoder(job).captioner()->question(prompting.question ? prompting.question(item) : usual)
                   : "";
    };
    images.retrieve([&](const Domain& domain, const std::vector<std::size_t>& items) {
        const auto sentences = promptSentences(domain, items, prompting.areTrainedOn, job);
        return mapped(firstIndices(items.size()), [&](std::size_t place) {
            WordIds prompt;
            for (const std::string_view sentence : sentences[place] | std::views::reverse) {
                WordIds tokens = pieces.split(' ' + std::string(sentence));
                tokens.resize(std::min(std::ssize(tokens), mostRetrievedTokens));
                append(prompt, tokens);
                append(prompt, pieces.split("\n"));
            }
            append(prompt, pieces.split(questionOn(domain.items[items[place]])));
            return prompt;
        });
    });
}

} // namespace crosscap
