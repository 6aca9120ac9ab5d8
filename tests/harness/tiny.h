#pragma once

#include "arrays/safetensors.h"
#include "harness/harness.h"
#include "support/settings.h"

#include <algorithm>

namespace crosscap::test {

/// A pretrained model with random weights, as the scripts in tests/bench write them.
inline fs::path tinyModel(const std::string& name) {
    return sourceFolder() / "tests/core/pretrained/models" / name;
}

/// A copy of the tiny SmolVLM that says "red", a noun and no more, however a processor rounds. One with
/// random weights seldom ends its answers. The first three values of a token's embedding say what is to
/// follow it.
inline fs::path tinyTalker(const Scratch& scratch) {
    constexpr std::size_t width = 12;
    constexpr float loud = 100;
    fs::copy(tinyModel("smolvlm"), scratch / "talker");
    const Json vocabulary = readJsonFile(scratch / "talker/tokenizer.json").at("model").at("vocab");
    const SafetensorsFile file(tinyModel("smolvlm") / "model.safetensors");
    std::map<std::string, ArrayView> arrays = file.arrays();
    const auto editable = [&](const std::string& name) {
        std::string_view& bytes = arrays.at(name).bytes;
        std::vector<float> values(bytes.size() / sizeof(float));
        bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
        bytes = {reinterpret_cast<const char*>(values.data()), bytes.size()};
        return values;
    };
    std::vector<float> inputs = editable("model.text_model.embed_tokens.weight");
    std::vector<float> outputs = editable("lm_head.weight");
    std::vector<float> norm = editable("model.text_model.norm.weight");
    std::ranges::fill(norm, 1);
    for (const auto& [token, id] : vocabulary.items()) {
        const std::size_t row = id.get<std::size_t>() * width;
        inputs[row + (token == ":" ? 0 : token == "Ġred" ? 1 : 2)] = loud;
        outputs[row] = token == "Ġred" ? loud : 0;
        outputs[row + 1] = token == "Ġbird" || token == "Ġdog" || token == "Ġnest" ? loud : 0;
        outputs[row + 2] = token == "<end_of_utterance>" ? loud : 0;
    }
    writeSafetensors(scratch / "talker/model.safetensors", arrays);
    return scratch / "talker";
}

/// Narrows every network among `specs`, so that a model or method that joins a registry is tested in moments.
inline Settings tinyNetworks(const std::vector<SettingSpec>& specs) {
    Settings settings;
    for (const SettingSpec& spec : specs) {
        const auto* value = std::get_if<std::int64_t>(&spec.defaultValue);
        if (value != nullptr && spec.key.ends_with("width")) {
            settings[spec.key] = std::min<std::int64_t>(*value, 32);
        } else if (spec.key == "prefix.language_model" || spec.key == "vlm.model") {
            settings[spec.key] = tinyModel(spec.key == "vlm.model" ? "smolvlm" : "gpt2").string();
        }
    }
    return settings;
}

} // namespace crosscap::test
