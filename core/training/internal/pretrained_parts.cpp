#include "training/internal/pretrained_parts.h"

#include "features/backbones.h"
#include "methods/adaptation/options.h"
#include "methods/adaptation/sentence_projection.h"
#include "methods/lsml/options.h"
#include "models/language/options.h"
#include "models/registry.h"
#include "support/parallel.h"
#include "training/run_options.h"

#include <fmt/core.h>

namespace crosscap {

bool guidesJointly(const Settings& settings) {
    return readOptions<LsmlOptions>(settings).guidance == Guidance::Joint;
}

bool storesTargetSentences(const Settings& settings) {
    return projects(settings) ||
           (usesPseudoPairs(settings) && readOptions<PseudoPairOptions>(settings).isJoint());
}

PretrainedParts::PretrainedParts(const Workspace& workspace, Settings settings, const Job& job)
    : cacheFolder_(workspace.cacheFolder()), settings_(std::move(settings)) {
    if (const std::string name = backboneOf(settings_); !name.empty()) {
        backbone_ = sharedLanguageModel(name, cacheFolder_,
                                        resolveCompute(readOptions<ComputeOptions>(settings_)), job);
    } else if (settings_.contains(findModel(settingText(settings_.at("model"))).backboneSetting)) {
        throw InputError("the name of the language model is empty");
    }
}

void PretrainedParts::complete(ModelCard& card) const {
    if (targetStore_) {
        card.jointEncoder = targetStore_->encoder();
    } else if (space_ && guidesJointly(settings_)) {
        card.jointEncoder = space_->encoder();
    }
    if (!backbone_) {
        return;
    }
    if (!card.backbone.empty() && card.backbone != backbone_->identity()) {
        throw InputError(
            fmt::format("the run was trained on the language model {}, but {} is now another ({})",
                        card.backbone, backboneOf(settings_), backbone_->identity()));
    }
    card.backbone = backbone_->identity();
    card.shape.backbone = backbone_;
}

JointSpace& PretrainedParts::space(const Job& job) {
    if (!space_) {
        space_ = std::make_shared<JointSpace>(encoderOptions(settings_), cacheFolder_, job);
    }
    return *space_;
}

void PretrainedParts::makeStore(DataSurvey& survey, const RunSplits& splits) {
    if (const auto options = readOptions<PrefixOptions>(settings_); options.retrieved > 0) {
        store_ = StoreGuard::make(survey, settings_, splits, space(survey.job()),
                                  {.sentences = options.sentences});
    }
    makeTargetStore(survey, splits);
    space_.reset(); // frees the text tower
}

void PretrainedParts::makeTargetStore(DataSurvey& survey, const RunSplits& splits) {
    if (storesTargetSentences(settings_)) {
        targetStore_ = std::make_shared<SentenceStore>(
            StoreGuard::ofTarget(survey, settings_, splits, space(survey.job())));
    }
}

void PretrainedParts::writeStore(const fs::path& runFolder) const {
    if (store_ || projects(settings_)) {
        StoreGuard::write(sentenceStoreOf(runFolder), store_ ? *store_ : *targetStore_);
    }
}

void PretrainedParts::readStore(const Run& run) {
    if (projects(settings_)) {
        targetStore_ = std::make_shared<SentenceStore>(StoreGuard::read(sentenceStoreOf(run.folder())));
    } else if (readOptions<PrefixOptions>(settings_).retrieved > 0) {
        store_ = StoreGuard::read(sentenceStoreOf(run.folder()));
    }
}

void PretrainedParts::reopenStores(DataSurvey& survey, const Run& run) {
    readStore(run);
    if (!targetStore_) {
        makeTargetStore(survey, run.splits());
    }
}

FeatureSource PretrainedParts::featureSource(const Job& job) {
    if (!projects(settings_)) {
        return encodedFeatures(settings_, cacheFolder_, job);
    }
    return [this, job](const Domain& domain, const std::vector<std::size_t>& items) {
        targetStore_->checkSpace(space(job).identity());
        const SentenceProjection projection(*targetStore_, readOptions<SentenceOptions>(settings_));
        return projection.ofPictures(items.empty() ? nullptr : space(job).pictures(domain, items, job).get());
    };
}

void PretrainedParts::addJointSpace(GuardedData& data, const Job& job) {
    if (guidesJointly(settings_)) {
        space(job); // so that the run names it
    }
    std::optional<UnpairedSet>& target = data.training.unpairedTarget;
    if (!target) {
        return;
    }
    target->store = targetStore_;
    if (target->images.size() > 0 &&
        (targetStore_ || (target->images.hasPictures() &&
                          knowsText(encoderOptions(settings_), cacheFolder_.parent_path(), job)))) {
        addJointVectors(target->images, job);
        targetSpace_ = space_;
    }
}

std::vector<WordIds> PretrainedParts::prompts(const Domain& domain, const std::vector<std::size_t>& items,
                                              const Job& job) {
    const SentenceStore& store = store_.value();
    store.checkSpace(space(job).identity());
    const std::shared_ptr<const UnitVectors> pictures = space(job).pictures(domain, items, job);
    const std::int64_t count = readOptions<PrefixOptions>(settings_).retrieved;
    const Pieces& pieces = backbone_->pieces();
    std::vector<WordIds> prompts(items.size());
    parallelFor(items.size(), [&](std::size_t place) {
        job.throwIfStopped();
        const std::span<const float> picture = pictures->vector(items[place]);
        if (picture.empty()) {
            return;
        }
        const std::uint64_t owner = pictureKey(domain.items[items[place]].file);
        for (const SentenceStore::Hit& hit :
             store.nearest(picture, owner, count, RetrievalOptions().centring)) {
            WordIds tokens = pieces.split(' ' + store.sentences()[hit.sentence].text);
            tokens.resize(std::min(std::ssize(tokens), mostRetrievedTokens));
            std::ranges::copy(pieces.split("\n"), std::back_inserter(tokens));
            prompts[place].insert(prompts[place].begin(), tokens.begin(),
                                  tokens.end()); // the nearest comes last
        }
    });
    return prompts;
}

void PretrainedParts::prepare(ImageSet& images, const Job& job) {
    addPrompts(images, job);
    if (usesJointCritic(settings_) && images.hasPictures()) {
        addJointVectors(images, job);
    }
}

void PretrainedParts::addJointVectors(ImageSet& images, const Job& job) {
    images.embed([&](const Domain& domain, const std::vector<std::size_t>& items) {
        return space(job).pictures(domain, items, job);
    });
}

void PretrainedParts::addPrompts(ImageSet& images, const Job& job) {
    if (store_) {
        images.retrieve([&](const Domain& domain, const std::vector<std::size_t>& items) {
            return prompts(domain, items, job);
        });
    }
}

void PretrainedParts::prepare(GuardedData& data, const Network& network, const Job& job) {
    if (!backbone_) {
        return;
    }
    std::vector<Caption*> captions;
    const auto list = [&](std::vector<Caption>& some) {
        std::ranges::transform(some, std::back_inserter(captions), [](Caption& caption) { return &caption; });
    };
    const auto prepareSet = [&](PairedSet& set) {
        addPrompts(set.images, job);
        std::ranges::for_each(set.captions, list);
    };
    std::ranges::for_each(data.training.sources, prepareSet);
    std::ranges::for_each(data.validation, prepareSet);
    if (data.training.pairedTarget) {
        prepareSet(*data.training.pairedTarget);
    }
    if (data.training.unpairedTarget) {
        addPrompts(data.training.unpairedTarget->images, job);
        list(data.training.unpairedTarget->sentences);
    }
    space_.reset();

    const std::int64_t maxWords = readOptions<VocabularyOptions>(settings_).maxWords;
    const std::int64_t mostTokens = network.captioner().mostTokens(maxWords) + 1;
    parallelFor(captions.size(), [&, codec = network.codec()](std::size_t index) {
        job.throwIfStopped();
        WordIds& pieces = captions[index]->pieces = codec.tokens(captions[index]->text, maxWords);
        pieces.resize(std::min(std::ssize(pieces), mostTokens));
    });
}

} // namespace crosscap
