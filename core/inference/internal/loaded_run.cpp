#include "inference/internal/loaded_run.h"

#include "support/hash.h"
#include "training/experiment.h"

#include <fmt/format.h>

namespace crosscap {
namespace {

StoredWeights weightsAt(const Run& run, std::optional<std::int64_t> step) {
    if (!step) {
        return readSelectedWeights(run);
    }
    if (const auto steps = run.checkpointSteps(); std::ranges::count(steps, *step) == 0) {
        throw InputError(run.folder(),
                         fmt::format("has no checkpoint at step {}; it has {}", *step,
                                     steps.empty() ? "none" : fmt::format("{}", fmt::join(steps, ", "))));
    }
    return readWeights(run, *step);
}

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

LoadedRun::LoadedRun(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step,
                     const Settings& overrides)
    : name_(run.name()), cacheFolder_(workspace.cacheFolder()) {
    StoredWeights stored = weightsAt(run, step);
    Settings& settings = stored.card.settings;
    // A run from a GPU server opens on a laptop.
    if (!hasDevice(settings)) {
        settings["device"] = "cpu";
    }
    for (const auto& [key, value] : overrides) {
        const SettingSpec& spec = findSetting(allSettings(), key);
        if (key != "device" && key != "precision" && !key.starts_with("decode.") && key != "encoder.image") {
            throw InputError(key +
                             " was fixed in training; only decode.*, device, precision and the place of "
                             "encoder.image can change afterwards");
        }
        const SettingValue checked = spec.checked(value);
        if (key != "decode.max_words" || checked != spec.defaultValue) { // 0 is the run's own
            settings[key] = checked;
        }
    }
    step_ = stored.step;
    network_.emplace(std::move(stored.card));
    network_->restore(stored.tensors);
}

std::shared_ptr<const ImageFeatures> LoadedRun::featuresOf(const Domain& domain, const Job& job) {
    std::uint64_t key = hash64(domain.name);
    for (const Item& item : domain.items) {
        key = hash64(item.id, hash64(item.file.native(), key));
    }
    if (!features_.contains(key)) {
        auto features = imageFeatures(domain, encoderOptions(network_->card().settings), cacheFolder_, job);
        network_->checkFeatures(*features, name_);
        features_[key] = std::move(features);
    }
    return features_.at(key);
}

void LoadedRun::forBatches(const Domain& domain, const std::vector<std::size_t>& images,
                           std::string_view task, const Job& job, const BatchHandler& handle) {
    constexpr std::size_t batchImages = 100;
    const torch::NoGradGuard noGrad;
    const auto features = featuresOf(domain, job);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < images.size(); ++place) {
        if (features->regionCount(images[place]) > 0) {
            places.push_back(place);
        }
    }
    const ImageSet readable = borrowed(domain, features, images);
    for (std::size_t first = 0; first < places.size(); first += batchImages) {
        job.advance(task, static_cast<std::int64_t>(first), std::ssize(places));
        std::vector<std::size_t> batch(std::min(batchImages, places.size() - first));
        std::iota(batch.begin(), batch.end(), first);
        handle(loadImages(readable, batch, network_->captioner().compute()),
               std::span(places).subspan(first, batch.size()));
    }
}

ImageBatch LoadedRun::image(const Domain& domain, std::size_t item) {
    const ImageSet readable = borrowed(domain, featuresOf(domain, {}), {item});
    if (readable.size() == 0) {
        throw InputError(domain.items[item].image, "cannot be read as an image");
    }
    return loadImages(readable, {0}, network_->captioner().compute());
}

} // namespace crosscap
