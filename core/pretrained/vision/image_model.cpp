#include "hub/model_files.h"
#include "pretrained/vision/image_architectures.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

using Channels = std::array<float, 3>;
constexpr Channels imageNetMean{0.485F, 0.456F, 0.406F};
constexpr Channels imageNetDeviation{0.229F, 0.224F, 0.225F};
constexpr Channels halves{0.5F, 0.5F, 0.5F};
constexpr int pillowBilinear = 2;
constexpr int pillowBicubic = 3;

/// timm's other ResNets (-D, -RS, with attention or group norm) have other layers under the same names.
bool isPlainTimmResNet(const std::string& name) {
    constexpr std::array plain{"resnet18",  "resnet26",  "resnet34",        "resnet50",
                               "resnet101", "resnet152", "wide_resnet50_2", "wide_resnet101_2"};
    return std::ranges::find(plain, name) != plain.end();
}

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
            .bicubic = config.value("interpolation", "bicubic") == "bicubic",
            .roundCropToEven = true,
            .mean = config.value("mean", imageNetMean),
            .deviation = config.value("std", imageNetDeviation)};
}

/// As the image processor that transformers pairs with each family reads `config`, with its defaults.
Preprocessing transformersPreprocessing(const Json& config, const std::string& family,
                                        const std::string& model) {
    const auto sideOf = [&](const char* key, int usual) {
        const Json size = config.value(key, Json(usual));
        return checkedSize(size.is_object() ? size.at(size.contains("height") ? "height" : "shortest_edge")
                                            : size,
                           model, key);
    };
    requireSetting(config, model, "do_resize", true);
    requireSetting(config, model, "do_rescale", true);
    if (std::abs(255 * config.value("rescale_factor", 1.0 / 255) - 1) > 1e-4) {
        requireSetting(config, model, "rescale_factor", 1.0 / 255);
    }
    if (config.value("resample", pillowBicubic) != pillowBilinear) {
        requireSetting(config, model, "resample", pillowBicubic);
    }
    const bool vit = family == "vit";
    Preprocessing how{.bicubic =
                          config.value("resample", vit ? pillowBilinear : pillowBicubic) == pillowBicubic};
    if (config.value("do_normalize", true)) {
        how.mean = config.value("image_mean", vit ? halves : imageNetMean);
        how.deviation = config.value("image_std", vit ? halves : imageNetDeviation);
    }
    how.side = how.resizeTo = sideOf("size", family == "dinov2" ? 256 : 224);
    constexpr std::int64_t smallestUncropped = 384;
    if (family == "resnet" && how.side < smallestUncropped) {
        how.resizeTo = sideBeforeCrop(how.side, config.value("crop_pct", 0.875));
        how.keepAspect = true;
    } else if (config.value("do_center_crop", family == "dinov2")) {
        how.side = std::min(how.resizeTo, sideOf("crop_size", 224));
        how.keepAspect = !config.value("size", Json()).contains("height");
    }
    return how;
}

ImageModel openPretrained(hub::ModelFiles& files) {
    const std::string& name = files.name();
    const Json config = readJsonFile(files.require("config.json"));
    const bool timm = config.contains("architecture");
    const std::string type = config.value(timm ? "architecture" : "model_type", "model of no stated type");
    if (timm ? !isPlainTimmResNet(type) : type != "resnet" && type != "vit" && type != "dinov2") {
        throw InputError(
            fmt::format("{} is a {}. An image encoder must be a ResNet (of transformers or timm), or "
                        "a ViT or DINOv2 of transformers",
                        name, type));
    }
    const Preprocessing preprocessing =
        timm ? timmPreprocessing(config.at("pretrained_cfg"), name)
             : transformersPreprocessing(files.optionalJson("preprocessor_config.json"), type, name);
    const std::int64_t side = preprocessing.side;
    const Architecture architecture =
        timm || type == "resnet" ? resNet(config, name, side) : visionTransformer(config, name, side);
    const fs::path file = files.require("model.safetensors");

    const auto load = [architecture, file](const Compute& compute) -> ImageNetwork {
        const ImageNetwork network = blamingWeights(
            file, [&] { return architecture.build(Weights(file, architecture.family + '.'), compute); });
        return [=](const Tensor& pixels) {
            return blamingWeights(file, [&] {
                Tensor map = network(pixels);
                TORCH_CHECK(map.size(1) == architecture.width && map.size(2) == architecture.mapSide,
                            "its feature map has the shape ", map.sizes());
                return map;
            });
        };
    };
    return {architecture.family, files.used(), architecture.width, architecture.mapSide, preprocessing, load};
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
