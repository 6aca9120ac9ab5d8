// GPT-2 (Radford et al. 2019), Llama (Touvron et al. 2023) and BART (Lewis et al. 2020), as transformers
// stores them.
#include "pretrained/language/decoders.h"

#include "pretrained/language/decoder_reader.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

LanguageShape llamaShape(const Json& config, const std::string& model) {
    const auto size = [&](const char* key, const Json& usual = {}) {
        return checkedSize(config.value(key, Json()).is_null() ? usual : config.at(key), model, key);
    };
    const std::int64_t width = size("hidden_size");
    const std::int64_t heads = size("num_attention_heads", 32);
    const std::int64_t keyHeads = size("num_key_value_heads", heads);
    if (heads % keyHeads != 0) {
        throw InputError(
            fmt::format("the {} heads of {} cannot share {} sets of keys", heads, model, keyHeads));
    }
    return {width,
            size("intermediate_size"),
            size("num_hidden_layers"),
            heads,
            keyHeads,
            size("head_dim", width / heads),
            config.value("max_position_embeddings", 2048)};
}

/// `half` is "encoder" or "decoder".
BlockStack bartStack(const Json& config, const std::string& model, const std::string& trunk,
                     const std::string& half, const DecoderReader& read) {
    const auto size = [&](const std::string& key) { return checkedSize(config.at(key), model, key); };
    const std::int64_t width = size("d_model");
    const std::int64_t inner = size(half + "_ffn_dim");
    const std::int64_t heads = size(half + "_attention_heads");
    constexpr std::int64_t unusedPlaces = 2;
    BlockStack stack{.normFirst = false,
                     .outerNorm = read.norm(trunk + half + ".layernorm_embedding", width, true)};
    stack.places = read.weights()[trunk + half + ".embed_positions.weight"]
                       .slice(0, unusedPlaces)
                       .to(stack.outerNorm.weight.device());
    stack.shape = {width, inner, size(half + "_layers"), heads, heads, width / heads, stack.places.size(0)};
    for (std::int64_t layer = 0; layer < stack.shape.layers; ++layer) {
        const auto named = [&](const char* part) {
            return fmt::format("{}{}.layers.{}.{}", trunk, half, layer, part);
        };
        const auto square = [&](const std::vector<const char*>& parts) {
            return read.projection(mapped(parts, named), width,
                                   std::ssize(parts) * heads * stack.shape.headWidth);
        };
        stack.blocks.push_back({read.norm(named("self_attn_layer_norm"), width, true),
                                square({"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"}),
                                square({"self_attn.out_proj"}),
                                read.norm(named("final_layer_norm"), width, true),
                                read.projection({named("fc1")}, width, inner),
                                read.projection({named("fc2")}, inner, width), Activation::Gelu});
        if (half == "decoder") {
            stack.blocks.back().cross = CrossAttention{
                read.norm(named("encoder_attn_layer_norm"), width, true), square({"encoder_attn.q_proj"}),
                square({"encoder_attn.k_proj", "encoder_attn.v_proj"}), square({"encoder_attn.out_proj"})};
        }
    }
    return stack;
}

} // namespace

DecoderWeights readLlama(const Json& config, bool tied, const std::string& trunk, hub::ModelFiles& files,
                         const Compute& compute) {
    requireSetting(config, files.name(), "hidden_act", "silu");
    requireSetting(config, files.name(), "use_sliding_window", false);
    const LanguageShape shape = llamaShape(config, files.name());
    BlockStack stack{.shape = shape,
                     .rotary = readRotary(config, files.name(), shape.headWidth, compute.device)};
    const DecoderReader read(files, "model.", config.value("rms_norm_eps", 1e-6), compute);
    for (std::int64_t layer = 0; layer < shape.layers; ++layer) {
        const auto named = [&](const char* part) {
            return fmt::format("{}layers.{}.{}", trunk, layer, part);
        };
        stack.blocks.push_back(
            {read.norm(named("input_layernorm"), shape.width, false),
             read.projection(
                 {named("self_attn.q_proj"), named("self_attn.k_proj"), named("self_attn.v_proj")},
                 shape.width, (shape.heads + 2 * shape.keyHeads) * shape.headWidth),
             read.projection({named("self_attn.o_proj")}, shape.heads * shape.headWidth, shape.width),
             read.norm(named("post_attention_layernorm"), shape.width, false),
             read.projection({named("mlp.gate_proj"), named("mlp.up_proj")}, shape.width,
                             2 * shape.innerWidth),
             read.projection({named("mlp.down_proj")}, shape.innerWidth, shape.width)});
        if (config.value("model_type", "").starts_with("qwen3")) {
            stack.blocks.back().queryNorm = read.norm(named("self_attn.q_norm"), shape.headWidth, false);
            stack.blocks.back().keyNorm = read.norm(named("self_attn.k_norm"), shape.headWidth, false);
        }
    }
    stack.outerNorm = read.norm(trunk + "norm", shape.width, false);
    return {.decoder = std::move(stack),
            .inputTable = read.weights().stored(trunk + "embed_tokens.weight"),
            .outputTable = tied ? Tensor() : read.weights().stored("lm_head.weight")};
}

DecoderWeights readBart(const Json& config, const std::string& trunk, hub::ModelFiles& files,
                        const Compute& compute) {
    requireSetting(config, files.name(), "activation_function", "gelu");
    requireSetting(config, files.name(), "scale_embedding", false);
    const DecoderReader read(files, "model.", 1e-5, compute);
    DecoderWeights weights{.decoder = bartStack(config, files.name(), trunk, "decoder", read),
                           .encoder = bartStack(config, files.name(), trunk, "encoder", read),
                           .inputTable = read.weights().stored(trunk + "shared.weight")};
    weights.encoder->firstBlock = weights.decoder.blocks.size();
    if (read.weights().has("lm_head.weight")) {
        weights.outputTable = read.weights().stored("lm_head.weight");
    }
    return weights;
}

DecoderWeights gpt2Decoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    const std::string& model = files.name();
    requireSetting(config, model, "activation_function", "gelu_new");
    requireSetting(config, model, "scale_attn_weights", true);
    requireSetting(config, model, "scale_attn_by_inverse_layer_idx", false);
    requireSetting(config, model, "tie_word_embeddings", true);
    const auto size = [&](const char* key) { return checkedSize(config.at(key), model, key); };
    const std::int64_t width = size("n_embd");
    const std::int64_t inner = config.value("n_inner", Json()).is_null() ? 4 * width : size("n_inner");
    const std::int64_t heads = size("n_head");
    BlockStack stack{{width, inner, size("n_layer"), heads, heads, width / heads, size("n_positions")}};

    const DecoderReader read(files, "transformer.", config.value("layer_norm_epsilon", 1e-5), compute);
    for (std::int64_t layer = 0; layer < stack.shape.layers; ++layer) {
        const auto named = [&](const char* part) { return fmt::format("h.{}.{}", layer, part); };
        stack.blocks.push_back(
            {read.norm(named("ln_1"), width, true),
             read.projection({named("attn.c_attn")}, width, 3 * heads * (width / heads), true),
             read.projection({named("attn.c_proj")}, width, width, true),
             read.norm(named("ln_2"), width, true), read.projection({named("mlp.c_fc")}, width, inner, true),
             read.projection({named("mlp.c_proj")}, inner, width, true), Activation::TanhGelu});
    }
    stack.outerNorm = read.norm("ln_f", width, true);
    stack.places = read.weights()["wpe.weight"].view({stack.shape.context, width}).to(compute.device);
    return {.decoder = std::move(stack), .inputTable = read.weights().stored("wte.weight")};
}

DecoderWeights llamaDecoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    return readLlama(config, config.value("tie_word_embeddings", false), "", files, compute);
}

} // namespace crosscap::pretrained
