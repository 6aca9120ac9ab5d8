#include "hub/model_files.h"
#include "pretrained/families.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

constexpr Channels imageNetMean{0.485F, 0.456F, 0.406F};
constexpr Channels imageNetDeviation{0.229F, 0.224F, 0.225F};
constexpr int pillowLanczos = 1;
constexpr int pillowBilinear = 2;
constexpr int pillowBicubic = 3;

std::int64_t sideBeforeCrop(std::int64_t side, double croppedShare) {
    return static_cast<std::int64_t>(static_cast<double>(side) / std::clamp(croppedShare, 0.25, 1.0));
}

Preprocessing timmPreprocessing(const Json& config, const std::string& model) {
    requireSetting(config, model, "crop_mode", "center");
    if (config.value("interpolation", "bicubic") != "bilinear") {
        requireSetting(config, model, "interpolation", "bicubic");
    }
    const std::int64_t side = checkedSize(config.at("input_size").at(1), model, "input size");
    return {.side = side,
            .resizeTo = sideBeforeCrop(side, config.value("crop_pct", 0.875)),
            .keepAspect = true,
            .resampling = config.value("interpolation", "bicubic") == "bicubic" ? Resampling::Bicubic
                                                                                : Resampling::Bilinear,
            .roundCropToEven = true,
            .mean = config.value("mean", imageNetMean),
            .deviation = config.value("std", imageNetDeviation)};
}

/// Some versions save the keys that do not apply as null.
bool hasHeight(const Json& size) {
    return size.contains("height") && !size.at("height").is_null();
}

struct ProcessorConfig {
    Json settings;
    bool isNested = false;
};

/// transformers 5 saves it inside processor_config.json, and then prefers that to an older file. The hub is
/// asked only if there is no older file, so that a cached model still opens offline.
ProcessorConfig processorConfigOf(hub::ModelFiles& files) {
    Json older = files.optionalJson("preprocessor_config.json");
    if (older.empty() || files.isFolder()) {
        hub::ModelFiles unrecorded = files;
        if (const Json whole = unrecorded.optionalJson("processor_config.json");
            whole.contains("image_processor")) {
            return {whole.at("image_processor"), true};
        }
    }
    return {std::move(older)};
}

ImageModel openPretrained(hub::ModelFiles& files, std::int64_t tiles) {
    const std::string& name = files.name();
    const Json config = readJsonFile(files.require("config.json"));
    const bool timm = config.contains("architecture");
    const Family family = familyOf(config);
    if (family.image == nullptr && family.captioner == nullptr) {
        throw InputError(fmt::format(
            "{} is a {}. An image encoder must be a SigLIP of a fixed size, a CLIP, a SmolVLM, a Florence-2, "
            "a ViT or a DINOv2 of transformers, or a ResNet of transformers or timm",
            name, family.type));
    }
    const ProcessorConfig processor = timm ? ProcessorConfig() : processorConfigOf(files);
    VlmTower tower;
    if (const VlmFamily* captioner = family.captioner) {
        tower = captioner->tower(config, captioner->withTiles(processor.settings, tiles), name);
    } else {
        tower.preprocessing = timm ? timmPreprocessing(config.at("pretrained_cfg"), name)
                                   : transformersPreprocessing(processor.settings, family.type, name);
        tower.architecture = family.image(config, name, tower.preprocessing.side);
    }
    const Architecture& architecture = tower.architecture;
    const std::vector<fs::path> weights = weightFiles(files);

    const auto load = [architecture, weights](const Compute& compute) -> ImageNetwork {
        const ImageNetwork network = blamingWeights(weights.front(), [&] {
            return architecture.build(Weights(weights, architecture.trunk + '.'), compute);
        });
        return [=](const Tensor& pixels) {
            return blamingWeights(weights.front(), [&] {
                ImageOutput output = network(pixels);
                TORCH_CHECK(output.map.size(1) == architecture.width &&
                                (architecture.mapSide == 0 || output.map.size(2) == architecture.mapSide),
                            "its feature map has the shape ", output.map.sizes());
                TORCH_CHECK(!output.joint.defined() || output.joint.size(1) == architecture.jointWidth,
                            "its joint vector has the shape ", output.joint.sizes());
                return output;
            });
        };
    };
    const bool ragged = tower.ragged.read != nullptr;
    return {.family = architecture.family,
            .files = files.used(),
            .width = architecture.width + (ragged ? 1 : 0),
            .mapSide = ragged ? 0 : architecture.mapSide,
            .preprocessing = tower.preprocessing,
            .load = load,
            .jointWidth = architecture.jointWidth,
            .nestedProcessor = processor.isNested ? processor.settings.dump() : "",
            .ragged = tower.ragged,
            .captioner = family.captioner};
}

} // namespace

Preprocessing pixelLevels(const Json& processor, const std::string& model, const Preprocessing& usual) {
    requireSetting(processor, model, "do_resize", true);
    requireSetting(processor, model, "do_rescale", true);
    if (std::abs(255 * processor.value("rescale_factor", 1.0 / 255) - 1) > 1e-4) {
        requireSetting(processor, model, "rescale_factor", 1.0 / 255);
    }
    Preprocessing how{.resampling = usual.resampling};
    if (processor.contains("resample")) {
        const int filter = processor.at("resample");
        if (filter != pillowBilinear && filter != pillowLanczos) {
            requireSetting(processor, model, "resample", pillowBicubic);
        }
        how.resampling = filter == pillowBilinear  ? Resampling::Bilinear
                         : filter == pillowLanczos ? Resampling::Lanczos
                                                   : Resampling::Bicubic;
    }
    if (processor.value("do_normalize", true)) {
        how.mean = processor.value("image_mean", usual.mean);
        how.deviation = processor.value("image_std", usual.deviation);
    }
    return how;
}

Preprocessing transformersPreprocessing(const Json& processor, const std::string& family,
                                        const std::string& model) {
    const auto sideOf = [&](const char* key, int usual) {
        const Json size = processor.value(key, Json(usual));
        return checkedSize(size.is_object() ? size.at(hasHeight(size) ? "height" : "shortest_edge") : size,
                           model, key);
    };
    const bool halved = family == "vit" || family == "siglip";
    Preprocessing how =
        pixelLevels(processor, model,
                    {.resampling = family == "vit" ? Resampling::Bilinear : Resampling::Bicubic,
                     .mean = halved             ? halves
                             : family == "clip" ? clipMean
                                                : imageNetMean,
                     .deviation = halved             ? halves
                                  : family == "clip" ? clipDeviation
                                                     : imageNetDeviation});
    how.side = how.resizeTo = sideOf("size", family == "dinov2" ? 256 : 224);
    constexpr std::int64_t smallestUncropped = 384;
    if (family == "resnet" && how.side < smallestUncropped) {
        how.resizeTo = sideBeforeCrop(how.side, processor.value("crop_pct", 0.875));
        how.keepAspect = true;
    } else if (processor.value("do_center_crop", family == "dinov2" || family == "clip")) {
        how.side = std::min(how.resizeTo, sideOf("crop_size", 224));
        how.keepAspect = !hasHeight(processor.value("size", Json()));
    }
    return how;
}

ImageModel openImageModel(const std::string& name, const fs::path& workspaceFolder, const Job& job,
                          std::int64_t tiles) {
    if (name == builtinImageEncoder) {
        return builtinPatches();
    }
    hub::ModelFiles files(name, workspaceFolder, job);
    return blamingConfig(name, [&] { return openPretrained(files, tiles); });
}

} // namespace crosscap::pretrained
