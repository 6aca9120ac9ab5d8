#include "hub/model_files.h"
#include "pretrained/families.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

using Channels = std::array<float, 3>;
constexpr Channels imageNetMean{0.485F, 0.456F, 0.406F};
constexpr Channels imageNetDeviation{0.229F, 0.224F, 0.225F};
constexpr Channels clipMean{0.48145466F, 0.4578275F, 0.40821073F};
constexpr Channels clipDeviation{0.26862954F, 0.26130258F, 0.27577711F};
constexpr Channels halves{0.5F, 0.5F, 0.5F};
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

/// As the image processor that transformers pairs with each family reads `config`, with its defaults.
Preprocessing transformersPreprocessing(const Json& config, const std::string& family,
                                        const std::string& model) {
    const auto sideOf = [&](const char* key, int usual) {
        const Json size = config.value(key, Json(usual));
        return checkedSize(size.is_object() ? size.at(hasHeight(size) ? "height" : "shortest_edge") : size,
                           model, key);
    };
    requireSetting(config, model, "do_resize", true);
    requireSetting(config, model, "do_rescale", true);
    if (std::abs(255 * config.value("rescale_factor", 1.0 / 255) - 1) > 1e-4) {
        requireSetting(config, model, "rescale_factor", 1.0 / 255);
    }
    const bool vit = family == "vit";
    const bool smolVlm = family == "idefics3";
    const int filter = config.value("resample", vit       ? pillowBilinear
                                                : smolVlm ? pillowLanczos
                                                          : pillowBicubic);
    if (filter != pillowBilinear && filter != pillowLanczos) {
        requireSetting(config, model, "resample", pillowBicubic);
    }
    Preprocessing how{.resampling = filter == pillowBilinear  ? Resampling::Bilinear
                                    : filter == pillowLanczos ? Resampling::Lanczos
                                                              : Resampling::Bicubic};
    if (config.value("do_normalize", true)) {
        const bool halved = vit || smolVlm || family == "siglip";
        how.mean = config.value("image_mean", halved ? halves : family == "clip" ? clipMean : imageNetMean);
        how.deviation = config.value("image_std", halved             ? halves
                                                  : family == "clip" ? clipDeviation
                                                                     : imageNetDeviation);
    }
    if (smolVlm) { // as one tile
        how.longSideFirst = checkedSize(config.at("size").at("longest_edge"), model, "size");
        how.side = how.resizeTo =
            checkedSize(config.at("max_image_size").at("longest_edge"), model, "max_image_size");
        return how;
    }
    how.side = how.resizeTo = sideOf("size", family == "dinov2" ? 256 : 224);
    constexpr std::int64_t smallestUncropped = 384;
    if (family == "resnet" && how.side < smallestUncropped) {
        how.resizeTo = sideBeforeCrop(how.side, config.value("crop_pct", 0.875));
        how.keepAspect = true;
    } else if (config.value("do_center_crop", family == "dinov2" || family == "clip")) {
        how.side = std::min(how.resizeTo, sideOf("crop_size", 224));
        how.keepAspect = !hasHeight(config.value("size", Json()));
    }
    return how;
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

ImageModel openPretrained(hub::ModelFiles& files) {
    const std::string& name = files.name();
    const Json config = readJsonFile(files.require("config.json"));
    const bool timm = config.contains("architecture");
    const Family family = familyOf(config);
    if (family.image == nullptr) {
        throw InputError(
            fmt::format("{} is a {}. An image encoder must be a SigLIP of a fixed size, a CLIP, a SmolVLM, "
                        "a ViT or a DINOv2 of transformers, or a ResNet of transformers or timm",
                        name, family.type));
    }
    const ProcessorConfig processor = timm ? ProcessorConfig() : processorConfigOf(files);
    const Preprocessing preprocessing =
        timm ? timmPreprocessing(config.at("pretrained_cfg"), name)
             : transformersPreprocessing(processor.settings, family.type, name);
    const Architecture architecture = family.image(config, name, preprocessing.side);
    const std::vector<fs::path> weights = weightFiles(files);

    const auto load = [architecture, weights](const Compute& compute) -> ImageNetwork {
        const ImageNetwork network = blamingWeights(weights.front(), [&] {
            return architecture.build(Weights(weights, architecture.trunk + '.'), compute);
        });
        return [=](const Tensor& pixels) {
            return blamingWeights(weights.front(), [&] {
                ImageOutput output = network(pixels);
                TORCH_CHECK(output.map.size(1) == architecture.width &&
                                output.map.size(2) == architecture.mapSide,
                            "its feature map has the shape ", output.map.sizes());
                TORCH_CHECK(!output.joint.defined() || output.joint.size(1) == architecture.jointWidth,
                            "its joint vector has the shape ", output.joint.sizes());
                return output;
            });
        };
    };
    return {architecture.family,     files.used(),
            architecture.width,      architecture.mapSide,
            preprocessing,           load,
            architecture.jointWidth, processor.isNested ? processor.settings.dump() : ""};
}

} // namespace

ImageModel openImageModel(const std::string& name, const fs::path& workspaceFolder, const Job& job) {
    if (name == builtinImageEncoder) {
        return builtinPatches();
    }
    hub::ModelFiles files(name, workspaceFolder, job);
    return blamingConfig(name, [&] { return openPretrained(files); });
}

} // namespace crosscap::pretrained
