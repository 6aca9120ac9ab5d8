#include "models/registry.h"
#include "training/experiment.h"
#include "training/internal/checkpoint.h"
#include "training/run_options.h"

namespace crosscap {
namespace {

/// [images, width], of images that are spread evenly over the first that a captioner sees.
Tensor pooledSample(const TrainingData& data, std::int64_t width) {
    constexpr std::size_t mostOfEach = 2000;
    std::vector<float> values;
    const auto add = [&](const ImageSet& images) {
        const std::vector<std::size_t> chosen = spreadIndices(images.size(), mostOfEach);
        images.prepare(chosen);
        for (const std::size_t image : chosen) {
            append(values, images.pooled(image));
        }
    };
    std::ranges::for_each(data.firstPairs(), add, &PairedSet::images);
    if (values.empty()) {
        add(data.unpairedTarget.value().images);
    }
    return at::tensor(values).view({-1, width});
}

void checkSameModel(const Settings& own, const Settings& earlier, const std::string& name) {
    const std::string model = settingText(earlier.at("model"));
    for (const auto& [key, value] : earlier) {
        // A backbone may have moved; its identity is checked apart.
        const bool isFree = key.ends_with("dropout") || key == "vlm.prompt" || key == "prefix.sentences" ||
                            key == "vlm.retrieved" || key == findModel(model).backboneSetting;
        const bool shapesModel = key == "model" || (key.starts_with(model + '.') && !isFree);
        if (shapesModel && own.contains(key) && own.at(key) != value) {
            throw InputError(fmt::format("run '{}' has {} = {}, so a run that starts from it cannot have {}",
                                         name, key, settingText(value), settingText(own.at(key))));
        }
    }
}

void inherit(Network& network, const StoredWeights& earlier, const std::string& run,
             const ImageFeatures& features) {
    ModelCard card = earlier.card;
    card.settings["device"] = network.card().settings.at("device");
    card.settings["precision"] = network.card().settings.at("precision");
    const Network trained(std::move(card), network.card().shape.backbone);
    trained.checkFeatures(features, run);
    trained.restore(earlier.tensors);
    if (const Captioner &theirs = trained.captioner(), &own = network.captioner();
        typeid(theirs) != typeid(own)) {
        throw InputError(fmt::format(
            "run '{}' has a network that only its method {} can train, so no run can start from it", run,
            settingText(trained.card().settings.at("method"))));
    }
    network.captioner().inherit(trained.captioner());
}

/// Those of `earlier`, in their places, and what the new training text needs besides.
std::vector<std::string> subwordsFor(const Settings& settings, const ModelCard& earlier,
                                     const GuardedData& data) {
    std::vector<std::string> known = earlier.subwords;
    if (known.empty() && !hasSubwords(settings)) {
        return {};
    }
    if (known.empty()) {
        known = mapped(earlier.vocabulary.words(), [](const std::string& word) { return ' ' + word; });
    }
    return grownPieces(std::move(known), data.written, readOptions<VocabularyOptions>(settings).minCount);
}

} // namespace

std::unique_ptr<Network> firstNetwork(const Settings& settings, const RunPlan& plan, const Backbone& backbone,
                                      PictureFeed& feed, const GuardedData* data,
                                      const StoredWeights* earlier, bool resuming, const Job& job) {
    const auto named = readOptions<ExperimentOptions>(settings);
    if (earlier != nullptr && !resuming) {
        checkSameModel(settings, earlier->card.settings, named.from);
    }
    ModelCard card = earlier != nullptr ? earlier->card : ModelCard{.vocabulary = Vocabulary()};
    card.settings = settings;
    if (!resuming) {
        card.shares.clear();
    }
    if (!resuming && data != nullptr && !backbone) {
        card.subwords = subwordsFor(settings, card, *data);
    }
    std::shared_ptr<const ImageFeatures> features;
    if (data != nullptr || earlier == nullptr) {
        features = data != nullptr ? data->features : feed.features({}, {}, job);
        card.vocabulary = data != nullptr ? data->vocabulary : card.vocabulary;
        card.shape = {card.vocabulary.size(), static_cast<std::int64_t>(features->width()),
                      static_cast<std::int64_t>(features->gridSide())};
        card.shape.jointWidth = plan.jointCritic ? static_cast<std::int64_t>(feed.space(job)->width()) : 0;
        card.encoder = features->identity();
    }
    const SeenDomains unpaired =
        plan.unpairedTarget ? SeenDomains{{named.target, plan.protocol}} : SeenDomains();
    for (const auto& [domain, given] : data != nullptr ? data->seen : unpaired) {
        card.seen[domain] = std::max(card.seen[domain], given);
    }
    if (feed.stores().ofTarget || plan.jointGuidance) {
        card.jointEncoder = feed.space(job)->encoder();
    }

    auto network = std::make_unique<Network>(std::move(card), backbone);
    if (earlier != nullptr && (data == nullptr || resuming)) {
        network->restore(earlier->tensors);
    } else if (earlier != nullptr) {
        inherit(*network, *earlier, named.from, *features);
    } else if (data != nullptr) {
        network->captioner().calibrate(
            [&] { return pooledSample(data->training, std::int64_t(features->width())); });
    }
    return network;
}

} // namespace crosscap
