#include "pretrained/language/decoder_reader.h"

#include <cmath>
#include <numbers>

namespace crosscap::pretrained {
namespace {

constexpr double radiansOfATurn = 2 * std::numbers::pi;

/// Of each frequency, the share that is slowed: all of one that turns rarely in the first context, and none
/// of one that turns often (Peng et al., "YaRN", 2024).
Tensor yarnShares(const Json& settings, std::int64_t headWidth) {
    const auto placeOf = [&](const char* key, double usualTurns) {
        const double turns = settings.value(key, usualTurns);
        return static_cast<double>(headWidth) / 2 *
               std::log(settings.at("original_max_position_embeddings").get<double>() /
                        (turns * radiansOfATurn)) /
               std::log(settings.at("rope_theta").get<double>());
    };
    const double first = std::max(std::floor(placeOf("beta_fast", 32)), 0.0);
    const double last = std::min(std::ceil(placeOf("beta_slow", 1)), static_cast<double>(headWidth - 1));
    return ((at::arange(headWidth / 2, at::kFloat) - first) / std::max(last - first, 1e-3)).clamp(0, 1);
}

/// The same, linear in the number of turns.
Tensor llama3Shares(const Json& settings, const Tensor& frequencies) {
    const Tensor turns =
        frequencies * settings.at("original_max_position_embeddings").get<double>() / radiansOfATurn;
    const double few = settings.at("low_freq_factor");
    const double many = settings.at("high_freq_factor");
    return ((many - turns) / (many - few)).clamp(0, 1);
}

} // namespace

Projection DecoderReader::projection(const std::vector<std::string>& names, std::int64_t inputs,
                                     std::int64_t outputs, bool transposed) const {
    LayerNames layers{.modules = names, .inputs = inputs};
    std::vector<Tensor> biases;
    for (const std::string& name : names) {
        layers.outputs.push_back(weights_->stored(name + ".weight").size(transposed ? 1 : 0));
        if (weights_->has(name + ".bias")) {
            biases.push_back(weights()[name + ".bias"]);
        }
    }
    const auto read = [=, weights = weights_] {
        const std::vector<Tensor> matrices = mapped(names, [&](const std::string& name) {
            const Tensor stored = weights->stored(name + ".weight");
            return transposed ? stored.t() : stored;
        });
        Tensor weight = matrices.size() == 1 ? matrices.front() : at::cat(matrices);
        TORCH_CHECK(weight.sizes().equals({outputs, inputs}), names.front(), " has the shape ",
                    weight.sizes());
        return weight;
    };
    return {std::move(layers), read, biases.empty() ? Tensor() : at::cat(biases).view({outputs}), compute_};
}

StateNorm DecoderReader::norm(const std::string& name, std::int64_t width, bool centred) const {
    const auto values = [&](const char* part) {
        return weights()[name + part].to(compute_.device).view({width});
    };
    return {values(".weight"), centred ? values(".bias") : Tensor(), epsilon_};
}

Json rotarySettings(const Json& config) {
    Json settings{{"rope_theta", config.value("rope_theta", 10000.0)}};
    for (const char* key : {"rope_parameters", "rope_scaling"}) {
        const Json given = config.value(key, Json());
        for (const auto& [name, value] : given.items()) {
            if (!value.is_null()) {
                settings[name == "type" ? "rope_type" : name] = value;
            }
        }
    }
    return settings;
}

Rotary readRotary(const Json& config, const std::string& model, std::int64_t headWidth, at::Device device) {
    requireSetting(config, model, "rope_interleaved", false);
    const Json settings = rotarySettings(config);
    for (const Json& each : {config, settings}) {
        requireSetting(each, model, "partial_rotary_factor", 1);
    }
    const Tensor plain = 1 / at::pow(settings.at("rope_theta").get<double>(),
                                     at::arange(0, headWidth, 2, at::kFloat) / headWidth);
    const std::string kind = settings.value("rope_type", "default");
    if (kind != "linear" && kind != "llama3" && kind != "yarn") {
        requireSetting(settings, model, "rope_type", "default");
        return {plain.to(device)};
    }
    requireSetting(settings, model, "truncate", true);
    requireSetting(settings, model, "mscale", nullptr);
    const double factor = settings.at("factor");
    const Tensor slowed = kind == "yarn"     ? yarnShares(settings, headWidth)
                          : kind == "llama3" ? llama3Shares(settings, plain)
                                             : at::ones_like(plain);
    return {at::lerp(plain, plain / factor, slowed).to(device),
            kind == "yarn" ? settings.value("attention_factor", 1 + std::log(std::max(factor, 1.0)) / 10)
                           : 1};
}

} // namespace crosscap::pretrained
