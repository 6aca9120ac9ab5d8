#include "pretrained/families.h"

namespace crosscap::pretrained {

Family familyOf(const Json& config) {
    static const std::vector<Family> families{
        {"resnet", resNet},
        {"vit", visionTransformer},
        {"dinov2", visionTransformer},
        {"siglip", sigLipImageTower, openSigLipText},
        {"clip", clipImageTower, openClipText},
        {"bert", nullptr, openBert},
        {"gpt2", nullptr, nullptr, gpt2Decoder},
        {"llama", nullptr, nullptr, llamaDecoder},
        {"qwen2", nullptr, nullptr, llamaDecoder},
        {"qwen3", nullptr, nullptr, llamaDecoder},
        {"idefics3", nullptr, nullptr, smolVlm().decoder, &smolVlm()},
        {"smolvlm", nullptr, nullptr, smolVlm().decoder, &smolVlm()},
        {"florence2", nullptr, nullptr, florence2().decoder, &florence2()},
        {"qwen3_vl", nullptr, nullptr, qwen3Vl().decoder, &qwen3Vl()},
    };
    // timm's other ResNets (-D, -RS, with attention or group norm) have other layers under the same names.
    constexpr std::array ofTimm{"resnet18",  "resnet26",  "resnet34",        "resnet50",
                                "resnet101", "resnet152", "wide_resnet50_2", "wide_resnet101_2"};
    if (config.contains("architecture")) {
        const std::string type = config.at("architecture");
        return {type, contains(ofTimm, type) ? resNet : nullptr};
    }
    const std::string type = config.value("model_type", "model of no stated type");
    // Converted files keep the older keys beside the new ones.
    if (type == "florence2" && config.at("vision_config").contains("dim_embed") &&
        !config.at("vision_config").contains("embed_dim")) {
        throw InputError(
            "this Florence-2 has the older layout, which needs Python code of its own. Take the model "
            "of the same name from florence-community, such as florence-community/Florence-2-base");
    }
    const auto found = std::ranges::find(families, type, &Family::type);
    return found == families.end() ? Family{type} : *found;
}

Compute computeForEncoder(std::string_view family, Compute compute) {
    compute.int8 = compute.int8 && (family == "siglip" || family == "siglip-text");
    return compute;
}

bool hasBothTowers(const std::string& name, const fs::path& workspaceFolder, const Job& job) {
    if (name == builtinImageEncoder) {
        return false;
    }
    const fs::path config = hub::ModelFiles(name, workspaceFolder, job).require("config.json");
    const Family family = blamingConfig(name, [&] { return familyOf(readJsonFile(config)); });
    return family.image != nullptr && family.text != nullptr;
}

} // namespace crosscap::pretrained
