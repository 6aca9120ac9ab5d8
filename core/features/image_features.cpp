#include "data/regions.h"
#include "features/features.h"
#include "features/fingerprints.h"
#include "features/stored_features.h"
#include "pretrained/vision/image_model.h"

#include <ATen/Parallel.h>
#include <fmt/core.h>

#include <atomic>
#include <mutex>

namespace crosscap {
namespace cache {
namespace {

/// Raise it with any change to decoding, preprocessing or a network that changes features.
constexpr int imagePipelineVersion = 1;
/// Raise it in its place when only some pictures decode otherwise: checkpoints stay valid, and caches do not.
constexpr int decoderVersion = 2;
constexpr int framesPerAnimation = 8;
constexpr std::size_t imagesPerChunk = 64;
constexpr std::size_t leastImagesPerThread = 8;
constexpr std::int64_t gpuBatch = 64;

/// On LibTorch's own threads, inside which its operators start no more of them.
void forEachImage(std::size_t count, const Job& job, const std::function<void(std::size_t)>& body) {
    std::atomic<std::size_t> next = 0;
    at::parallel_for(0, static_cast<std::int64_t>(count), 1, [&](std::int64_t, std::int64_t) {
        const c10::InferenceMode inference;
        for (std::size_t index = next++; index < count && !job.stop.stop_requested(); index = next++) {
            body(index);
        }
    });
    job.throwIfStopped();
}

/// Turns image files into cache records. Reads the weights when the first picture needs them.
class Extractor {
public:
    Extractor(const pretrained::ImageModel& model, const EncoderOptions& options, const Compute& compute)
        : model_(model), options_(options), compute_(compute) {}

    std::vector<std::string> records(const Domain& domain, const std::vector<std::size_t>& items,
                                     std::map<std::size_t, std::string>& failures, const Job& job) {
        const c10::InferenceMode inference;
        if (!network_) {
            network_ = model_.load(compute_);
        }
        std::vector<std::string> records(items.size());
        std::vector<Tensor> forGpu(items.size());
        std::mutex mutex;
        forEachImage(items.size(), job, [&](std::size_t index) {
            Tensor frames;
            try {
                frames = readInput(domain.items[items[index]].file);
            } catch (const InputError& error) {
                const std::scoped_lock lock(mutex);
                failures[items[index]] = error.what();
                return;
            }
            // A whole image to each core: no core waits for another between layers, and an image's features
            // do not depend on what else is in its batch.
            if (compute_.device.is_cpu()) {
                records[index] = record(network_(frames));
            } else {
                forGpu[index] = frames;
            }
        });
        encodeInBatches(forGpu, records, job);
        return records;
    }

private:
    /// [frames, 3, side, side]
    Tensor readInput(const fs::path& file) const {
        std::vector<Tensor> frames;
        for (const Image& frame : readFrames(file, framesPerAnimation)) {
            frames.push_back(pretrained::preprocess(frame, model_.preprocessing, options_.view));
        }
        return frames.size() == 1 ? frames.front() : at::cat(frames);
    }

    /// Makes the record of each of `inputs` that is defined.
    void encodeInBatches(const std::vector<Tensor>& inputs, std::vector<std::string>& records,
                         const Job& job) const {
        std::vector<Tensor> parts;
        std::ranges::copy_if(inputs, std::back_inserter(parts), &Tensor::defined);
        if (parts.empty()) {
            return;
        }
        parts = at::cat(parts).split(gpuBatch);
        for (Tensor& part : parts) {
            job.throwIfStopped();
            part = network_(part);
        }
        const Tensor maps = at::cat(parts).cpu();
        std::int64_t first = 0;
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            if (inputs[index].defined()) {
                records[index] = record(maps.narrow(0, first, inputs[index].size(0)));
                first += inputs[index].size(0);
            }
        }
    }

    /// From the feature maps of an image's frames, [frames, width, mapSide, mapSide].
    std::string record(const Tensor& maps) const {
        const Tensor map = maps.to(at::kFloat);
        const Tensor pooled = map.permute({0, 2, 3, 1}).flatten(0, 2).mean(0);
        if (!pooled.isfinite().all().item<bool>()) {
            throw InputError(options_.image +
                             " gives values that are not finite; its weights may be damaged");
        }
        const Tensor grids = at::adaptive_avg_pool2d(map, {options_.grid, options_.grid});
        return featureRecord(pooled, grids.permute({0, 2, 3, 1}).mean(0));
    }

    const pretrained::ImageModel& model_;
    const EncoderOptions& options_;
    Compute compute_;
    pretrained::ImageNetwork network_;
};

/// A domain's own region features, copied into the cache so that they too are mapped and never parsed again.
std::shared_ptr<const ImageFeatures> precomputedFeatures(const Domain& domain, const fs::path& cacheFolder,
                                                         const Job& job) {
    const RegionFeatures& source = *domain.regions;
    RecordStore store(cacheFolder / "features", "precomputed",
                      {{"files", source.fingerprint()}, {"width", source.width()}});
    Keys keys(domain.items.size());
    std::ranges::transform(domain.items, keys.begin(),
                           [](const Item& item) { return keyOf(item.id + '\n' + item.image); });
    std::map<std::size_t, std::string> failures;
    std::mutex mutex;
    const auto make = [&](const std::vector<std::size_t>& items) {
        std::vector<std::string> records(items.size());
        forEachImage(items.size(), job, [&](std::size_t index) {
            const Item& item = domain.items[items[index]];
            try {
                Matrix values = source.read(item);
                const Tensor regions =
                    at::from_blob(values.values.data(),
                                  {std::int64_t(values.rows), std::int64_t(values.columns)}, at::kFloat);
                const Tensor pooled = regions.mean(0);
                if (!pooled.isfinite().all().item<bool>()) {
                    throw InputError(item.image + ": has no regions, or values that are not finite");
                }
                records[index] = featureRecord(pooled, regions);
            } catch (const InputError& error) {
                const std::scoped_lock lock(mutex);
                failures[items[index]] = error.what();
            }
        });
        return records;
    };
    Records records = store.complete(keys, {"Region features of " + domain.name, imagesPerChunk, make}, job);
    return storedFeatures(domain,
                          {fmt::format("precomputed regions, {} wide", source.width()), source.width(), 0},
                          std::move(records), failures);
}

std::shared_ptr<const ImageFeatures> computedFeatures(const Domain& domain, const EncoderOptions& options,
                                                      const fs::path& cacheFolder, const Job& job) {
    Compute compute = resolveCompute(options.compute);
    const pretrained::ImageModel model =
        pretrained::openImageModel(options.image, cacheFolder.parent_path(), job);
    if (options.grid < 1 || options.grid > model.mapSide) {
        throw InputError(fmt::format("encoder.grid is {0}, but the feature map of {1} is {2} x {2}",
                                     options.grid, options.image, model.mapSide));
    }
    std::string name = model.family;
    if (model.files.empty()) {
        compute = {};
    } else {
        name += ' ' + contentDigest(model.files, cacheFolder, job).substr(0, 16);
    }
    // Precision is no part of the identity: it changes features too little for a captioner to notice.
    const FeatureLayout layout{fmt::format("{0} v{1}, {2} x {2} grid{3}", name, imagePipelineVersion,
                                           options.grid,
                                           options.view == ImageView::Whole ? ", whole picture" : ""),
                               static_cast<std::size_t>(model.width), static_cast<std::size_t>(options.grid)};
    RecordStore store(
        cacheFolder / "features", model.family,
        {{"encoder", layout.identity}, {"decoder", decoderVersion}, {"bf16", compute.type == at::kBFloat16}});

    std::vector<fs::path> files(domain.items.size());
    std::ranges::transform(domain.items, files.begin(), &Item::file);
    Fingerprints found = fingerprints(files, cacheFolder, job);
    for (auto& [item, cause] : found.failures) {
        if (files[item].empty()) {
            cause = domain.items[item].image + ": has no image file";
        }
    }
    Extractor extractor(model, options, compute);
    const Producer producer{"Image features of " + domain.name,
                            std::max(imagesPerChunk, leastImagesPerThread * at::get_num_threads()),
                            [&](const std::vector<std::size_t>& items) {
                                return extractor.records(domain, items, found.failures, job);
                            }};
    Records records = store.complete(found.keys, producer, job);
    return storedFeatures(domain, layout, std::move(records), found.failures);
}

} // namespace
} // namespace cache

std::shared_ptr<const ImageFeatures> imageFeatures(const Domain& domain, const EncoderOptions& options,
                                                   const fs::path& cacheFolder, const Job& job) {
    return domain.regions && options.useRegions ? cache::precomputedFeatures(domain, cacheFolder, job)
                                                : cache::computedFeatures(domain, options, cacheFolder, job);
}

} // namespace crosscap
