#include "pretrained/towers.h"

#include <fmt/core.h>

namespace crosscap::pretrained {

Json towerConfig(const Json& config, const std::string& tower) {
    const bool clip = config.at("model_type") == "clip";
    const bool narrow = clip && tower == "text";
    Json whole{
        {"hidden_size", narrow ? 512 : 768},      {"num_hidden_layers", 12},
        {"num_attention_heads", narrow ? 8 : 12}, {"hidden_act", clip ? "quick_gelu" : "gelu_pytorch_tanh"},
        {"layer_norm_eps", clip ? 1e-5 : 1e-6},   {"image_size", 224},
        {"patch_size", clip ? 32 : 16},           {"max_position_embeddings", clip ? 77 : 64}};
    // CLIP's oldest files have a second copy, which wins.
    for (const char* ending : {"_config", "_config_dict"}) {
        if (const Json given = config.value(tower + ending, Json()); !given.is_null()) {
            whole.update(given);
        }
    }
    const Json ofSigLip =
        whole.value("projection_size", Json()).is_null() ? whole["hidden_size"] : whole["projection_size"];
    whole["joint_width"] = clip ? config.value("projection_dim", Json(512)) : ofSigLip;
    return whole;
}

TransformerShape towerShape(const Json& ofTower, const std::string& model) {
    const auto size = [&](const char* key) { return checkedSize(ofTower.at(key), model, key); };
    return {size("hidden_size"), size("num_hidden_layers"), size("num_attention_heads"),
            ofTower.at("layer_norm_eps"), activationNamed(ofTower.at("hidden_act"), model)};
}

std::vector<TransformerLayer> towerLayers(const Weights& weights, const std::string& tower,
                                          const TransformerShape& shape, bool causal,
                                          const Compute& compute) {
    std::vector<TransformerLayer> layers;
    for (std::int64_t index = 0; index < shape.layers; ++index) {
        const auto named = [&](const char* part) {
            return fmt::format("{}.encoder.layers.{}.{}", tower, index, part);
        };
        layers.push_back(
            {shape.heads, true,
             Dense(weights, {named("self_attn.q_proj"), named("self_attn.k_proj"), named("self_attn.v_proj")},
                   compute),
             Dense(weights, {named("self_attn.out_proj")}, compute),
             Norm(weights, named("layer_norm1"), shape.epsilon, compute),
             Dense(weights, {named("mlp.fc1")}, compute), Dense(weights, {named("mlp.fc2")}, compute),
             Norm(weights, named("layer_norm2"), shape.epsilon, compute), shape.activation, causal});
    }
    return layers;
}

Tensor throughLayers(const std::vector<TransformerLayer>& layers, Tensor states, std::int64_t firstToken) {
    for (const TransformerLayer& layer : layers) {
        states = layer(states, &layer == &layers.back() ? firstToken : 0);
    }
    return states;
}

} // namespace crosscap::pretrained
