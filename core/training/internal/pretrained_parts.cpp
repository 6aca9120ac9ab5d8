#include "training/internal/pretrained_parts.h"

#include "features/backbones.h"
#include "models/language/options.h"
#include "models/registry.h"
#include "support/parallel.h"
#include "training/run_options.h"

#include <fmt/core.h>

namespace crosscap {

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
        space_.reset(); // frees the text tower
    }
}

void PretrainedParts::writeStore(const fs::path& runFolder) const {
    if (store_) {
        StoreGuard::write(promptStoreOf(runFolder), *store_);
    }
}

void PretrainedParts::readStore(const Run& run) {
    if (readOptions<PrefixOptions>(settings_).retrieved > 0) {
        store_ = StoreGuard::read(promptStoreOf(run.folder()));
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
        prepare(set.images, job);
        std::ranges::for_each(set.captions, list);
    };
    std::ranges::for_each(data.training.sources, prepareSet);
    std::ranges::for_each(data.validation, prepareSet);
    if (data.training.pairedTarget) {
        prepareSet(*data.training.pairedTarget);
    }
    if (data.training.unpairedTarget) {
        prepare(data.training.unpairedTarget->images, job);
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
