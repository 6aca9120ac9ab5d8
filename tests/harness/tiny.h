#pragma once

#include "harness/harness.h"
#include "support/settings.h"

#include <algorithm>

namespace crosscap::test {

/// A pretrained model with random weights, as the scripts in tests/bench write them.
inline fs::path tinyModel(const std::string& name) {
    return sourceFolder() / "tests/core/pretrained/models" / name;
}

/// A copy of the tiny SmolVLM that ends its answers, as one with random weights does not: a token that it
/// often says is made its end.
inline fs::path tinyTalker(const Scratch& scratch) {
    fs::copy(tinyModel("smolvlm"), scratch / "talker");
    const Json vocabulary = readJsonFile(scratch / "talker/tokenizer.json").at("model").at("vocab");
    scratch.write("talker/generation_config.json", Json{{"eos_token_id", vocabulary.at("p")}}.dump());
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
