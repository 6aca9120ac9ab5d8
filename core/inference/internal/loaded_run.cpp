#include "inference/internal/loaded_run.h"

#include "methods/adaptation/options.h"
#include "support/hash.h"
#include "support/indices.h"
#include "training/experiment.h"
#include "training/internal/untrained_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace crosscap {
namespace {

bool hasDevice(const Settings& settings) {
    try {
        resolveCompute(readOptions<ComputeOptions>(settings));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// The caller's domain outlives the set.
ImageSet borrowed(const Domain& domain, std::shared_ptr<const ImageFeatures> features,
                  std::vector<std::size_t> items) {
    return {std::shared_ptr<const Domain>(std::shared_ptr<const Domain>(), &domain), std::move(features),
            std::move(items)};
}

} // namespace

void checkHasCheckpoint(const Run& run, std::int64_t step) {
    if (const auto steps = run.checkpointSteps(); std::ranges::count(steps, step) == 0) {
        throw InputError(run.folder(),
                         fmt::format("has no checkpoint at step {}; it has {}", step,
                                     steps.empty() ? "none" : fmt::format("{}", fmt::join(steps, ", "))));
    }
}

Settings withOverrides(Settings settings, const Settings& overrides) {
    // A run from a GPU server opens on a laptop.
    if (!hasDevice(settings)) {
        settings["device"] = "cpu";
        if (!hasDevice(settings)) {
            settings["precision"] = "auto";
        }
    }
    const bool retrieving = retrieves(settings);
    for (const auto& [key, value] : overrides) {
        const SettingSpec& spec = findSetting(allSettings(), key);
        const bool votes =
            key == "retrieval.neighbours" || key == "retrieval.temperature" || key == "retrieval.centring";
        const bool ofPretrained =
            settings.contains(key) &&
            (key == "prefix.language_model" || key == visionLanguageSetting || key == "vlm.prompt");
        if (key != "device" && key != "precision" && key != "encoder.image" && !ofPretrained &&
            !(retrieving ? votes : key.starts_with("decode."))) {
            throw InputError(fmt::format(
                "{} was fixed in training; only {}, device, precision, vlm.prompt and the places of "
                "pretrained models can "
                "change afterwards",
                key,
                retrieving ? "retrieval.neighbours, retrieval.temperature, retrieval.centring" : "decode.*"));
        }
        const SettingValue checked = spec.checked(value);
        if (key != "decode.max_words" || checked != spec.defaultValue) { // 0 is the run's own
            settings[key] = checked;
        }
    }
    return settings;
}

LoadedRun::LoadedRun(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step,
                     const Settings& overrides, const Job& job)
    : name_(run.name()), cacheFolder_(workspace.cacheFolder()) {
    if (step) {
        checkHasCheckpoint(run, *step);
    }
    StoredWeights stored = step ? readWeights(run, *step) : readSelectedWeights(run);
    stored.card.settings = withOverrides(std::move(stored.card.settings), overrides);
    step_ = stored.step;
    parts_.emplace(workspace, stored.card.settings, job);
    parts_->complete(stored.card);
    parts_->readStore(run);
    network_.emplace(std::move(stored.card));
    network_->restore(stored.tensors);
}

LoadedRun::LoadedRun(const Workspace& workspace, const Settings& settings, const Job& job)
    : cacheFolder_(workspace.cacheFolder()) {
    parts_.emplace(workspace, settings, job);
    ModelCard card = untrainedCard(workspace, settings, job);
    parts_->complete(card);
    network_.emplace(std::move(card));
}

std::shared_ptr<const ImageFeatures>
LoadedRun::featuresOf(const Domain& domain, const std::vector<std::size_t>& images, const Job& job) {
    std::uint64_t key = hash64(domain.name);
    for (const std::size_t image : images) {
        key = hash64(domain.items[image].id, hash64(domain.items[image].file.native(), key + image));
    }
    if (!features_ || key != featuresKey_) {
        const Settings& settings = network_->card().settings;
        const bool encodes = !projects(settings) && !domain.regions;
        if (encodes && !encoder_) {
            encoder_.emplace(encoderOptions(settings), cacheFolder_, job);
        }
        auto features =
            encodes ? encoder_->features(domain, images, job) : parts_->featureSource(job)(domain, images);
        network_->checkFeatures(*features, name_);
        features_ = std::move(features);
        featuresKey_ = key;
    }
    return features_;
}

void LoadedRun::forBatches(const Domain& domain, const std::vector<std::size_t>& images,
                           std::string_view task, const Job& job, const BatchHandler& handle) {
    // A language model's logits and prompts outgrow a processor's memory pools and caches sooner.
    const Captioner& model = network_->captioner();
    const std::size_t batchImages = model.shape().backbone && model.compute().device.is_cpu() ? 48 : 100;
    const torch::NoGradGuard noGrad;
    const auto features = featuresOf(domain, images, job);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < images.size(); ++place) {
        if (features->regionCount(images[place]) > 0) {
            places.push_back(place);
        }
    }
    ImageSet readable = borrowed(domain, features, images);
    parts_->prepare(readable, job);
    for (std::size_t first = 0; first < places.size(); first += batchImages) {
        job.advance(task, static_cast<std::int64_t>(first), std::ssize(places));
        const std::vector<std::size_t> batch =
            firstIndices(std::min(batchImages, places.size() - first), first);
        handle(loadImages(readable, batch, network_->captioner().compute()),
               std::span(places).subspan(first, batch.size()));
    }
}

ImageBatch LoadedRun::image(const Domain& domain, std::size_t item) {
    ImageSet readable = borrowed(domain, featuresOf(domain, {item}, {}), {item});
    if (readable.size() == 0) {
        throw InputError(domain.items[item].image, "cannot be read as an image");
    }
    parts_->prepare(readable, {});
    return loadImages(readable, {0}, network_->captioner().compute());
}

} // namespace crosscap
