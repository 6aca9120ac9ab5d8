// GPT-2 (Radford et al. 2019) and Llama (Touvron et al. 2023), as transformers stores them.
#include "pretrained/language/decoders.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

class DecoderReader {
public:
    DecoderReader(hub::ModelFiles& files, const std::string& prefix, double epsilon, const Compute& compute)
        : weights_(std::make_shared<Weights>(weightFiles(files), prefix)), epsilon_(epsilon),
          compute_(compute) {}

    const Weights& weights() const { return *weights_; }

    /// The named layers side by side, with `outputs` between them. GPT-2 stores them `transposed`.
    Projection projection(const std::vector<std::string>& names, std::int64_t inputs, std::int64_t outputs,
                          bool transposed = false) const {
        std::vector<Tensor> biases;
        for (const std::string& name : names) {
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
        return {read, biases.empty() ? Tensor() : at::cat(biases).view({outputs}), compute_};
    }

    StateNorm norm(const std::string& name, std::int64_t width, bool centred) const {
        const auto values = [&](const char* part) {
            return weights()[name + part].to(compute_.device).view({width});
        };
        return {values(".weight"), centred ? values(".bias") : Tensor(), epsilon_};
    }

private:
    std::shared_ptr<const Weights> weights_;
    double epsilon_;
    Compute compute_;
};

/// transformers 5 keeps it among the rope_parameters.
double rotaryBase(const Json& config, const std::string& model) {
    requireSetting(config, model, "rope_scaling", nullptr);
    requireSetting(config, model, "rope_interleaved", false);
    const Json parameters = config.value("rope_parameters", Json::object());
    requireSetting(parameters, model, "rope_type", "default");
    return parameters.value("rope_theta", config.value("rope_theta", 10000.0));
}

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

/// `trunk` is what the names of its weights start with, after "model.".
DecoderWeights readLlama(const Json& config, bool tied, const std::string& trunk, hub::ModelFiles& files,
                         const Compute& compute) {
    requireSetting(config, files.name(), "hidden_act", "silu");
    const LanguageShape shape = llamaShape(config, files.name());
    const Tensor exponents = at::arange(0, shape.headWidth, 2, at::kFloat) / shape.headWidth;
    DecoderWeights decoder{.shape = shape,
                           .frequencies =
                               1 / at::pow(rotaryBase(config, files.name()), exponents).to(compute.device)};
    const DecoderReader read(files, "model.", config.value("rms_norm_eps", 1e-6), compute);
    for (std::int64_t layer = 0; layer < shape.layers; ++layer) {
        const auto named = [&](const char* part) {
            return fmt::format("{}layers.{}.{}", trunk, layer, part);
        };
        decoder.blocks.push_back(
            {read.norm(named("input_layernorm"), shape.width, false),
             read.projection(
                 {named("self_attn.q_proj"), named("self_attn.k_proj"), named("self_attn.v_proj")},
                 shape.width, (shape.heads + 2 * shape.keyHeads) * shape.headWidth),
             read.projection({named("self_attn.o_proj")}, shape.heads * shape.headWidth, shape.width),
             read.norm(named("post_attention_layernorm"), shape.width, false),
             read.projection({named("mlp.gate_proj"), named("mlp.up_proj")}, shape.width,
                             2 * shape.innerWidth),
             read.projection({named("mlp.down_proj")}, shape.innerWidth, shape.width), true});
    }
    decoder.lastNorm = read.norm(trunk + "norm", shape.width, false);
    decoder.inputTable = read.weights().stored(trunk + "embed_tokens.weight");
    decoder.outputTable = tied ? Tensor() : read.weights().stored("lm_head.weight");
    return decoder;
}

} // namespace

Projection::Projection(const std::function<Tensor()>& readWeight, const Tensor& bias, const Compute& compute)
    : rounded_(compute.int8 ? std::make_shared<Int8Matrix>(readWeight()) : nullptr),
      transposed_(std::async(std::launch::deferred, [readWeight] { return Int8Matrix(readWeight().t()); })),
      weight_(compute.int8 ? Tensor()
                           : readWeight().to(compute.device, compute.type, false, true).contiguous()),
      bias_(compute.int8 || !bias.defined() ? bias : bias.to(compute.device, compute.type)) {}

Tensor Projection::operator()(const Tensor& input) const {
    if (!rounded_) {
        return at::linear(input.to(weight_.scalar_type()), weight_, bias_).to(at::kFloat);
    }
    return throughFrozen(
        input, [this](const Tensor& rows) { return rounded_->linear(rows, bias_); },
        [transposed = transposed_](const Tensor& gradient) { return transposed.get().linear(gradient, {}); });
}

Tensor Projection::activated(const Tensor& input) const {
    return rounded_ && !input.requires_grad() ? rounded_->linear(input, bias_, true)
                                              : at::gelu((*this)(input), "tanh");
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
    DecoderWeights decoder{{width, inner, size("n_layer"), heads, heads, width / heads, size("n_positions")}};

    const DecoderReader read(files, "transformer.", config.value("layer_norm_epsilon", 1e-5), compute);
    for (std::int64_t layer = 0; layer < decoder.shape.layers; ++layer) {
        const auto named = [&](const char* part) { return fmt::format("h.{}.{}", layer, part); };
        decoder.blocks.push_back(
            {read.norm(named("ln_1"), width, true),
             read.projection({named("attn.c_attn")}, width, 3 * heads * (width / heads), true),
             read.projection({named("attn.c_proj")}, width, width, true),
             read.norm(named("ln_2"), width, true), read.projection({named("mlp.c_fc")}, width, inner, true),
             read.projection({named("mlp.c_proj")}, inner, width, true)});
    }
    decoder.lastNorm = read.norm("ln_f", width, true);
    decoder.inputTable = read.weights().stored("wte.weight");
    decoder.places = read.weights()["wpe.weight"].view({decoder.shape.context, width}).to(compute.device);
    return decoder;
}

DecoderWeights llamaDecoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    return readLlama(config, config.value("tie_word_embeddings", false), "", files, compute);
}

DecoderWeights smolVlmDecoder(const Json& config, hub::ModelFiles& files, const Compute& compute) {
    requireSetting(config.at("text_config"), files.name(), "model_type", "llama");
    return readLlama(config.at("text_config"), config.value("tie_word_embeddings", false), "text_model.",
                     files, compute);
}

} // namespace crosscap::pretrained
