// Devlin et al., "BERT", NAACL 2019, pooled as sentence-transformers pools it. The MiniLMs are small BERTs.
#include "hub/model_files.h"
#include "pretrained/frozen_layers.h"
#include "pretrained/language/sentence_model.h"
#include "support/strings.h"
#include "text/subwords/subwords.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

struct BertDesign {
    TransformerShape shape;
    std::size_t mostTokens = 0;  ///< with the two markers; the rest of a text is cut off
    bool poolFirstToken = false; ///< or the mean of all
    std::vector<fs::path> weights;
    TokenizerFiles tokenizer;
};

TransformerLayer readBertLayer(const Weights& weights, const TransformerShape& shape, std::int64_t index,
                               const Compute& compute) {
    const auto named = [&](const char* part) { return fmt::format("encoder.layer.{}.{}", index, part); };
    return {shape.heads,
            false,
            Dense(weights,
                  {named("attention.self.query"), named("attention.self.key"), named("attention.self.value")},
                  compute),
            Dense(weights, {named("attention.output.dense")}, compute),
            Norm(weights, named("attention.output.LayerNorm"), shape.epsilon, compute),
            Dense(weights, {named("intermediate.dense")}, compute),
            Dense(weights, {named("output.dense")}, compute),
            Norm(weights, named("output.LayerNorm"), shape.epsilon, compute)};
}

class Bert {
public:
    Bert(const BertDesign& design, const Weights& weights, const Compute& compute)
        : design_(design), device_(compute.device), subwords_(readSubwords(design.tokenizer)),
          words_(weights["embeddings.word_embeddings.weight"]),
          positions_((weights["embeddings.position_embeddings.weight"] +
                      weights["embeddings.token_type_embeddings.weight"][0])
                         .to(device_)),
          embeddingNorm_(weights, "embeddings.LayerNorm", design.shape.epsilon, compute) {
        for (std::int64_t index = 0; index < design.shape.layers; ++index) {
            layers_.push_back(readBertLayer(weights, design.shape, index, compute));
        }
    }

    Tensor encode(const std::vector<std::string_view>& texts, const Job& job) const {
        std::vector<TokenIds> sequences;
        for (const std::string_view text : texts) {
            TokenIds& tokens = sequences.emplace_back(subwords_.split(trimmed(text)));
            tokens.resize(std::min(tokens.size(), design_.mostTokens - 2));
            tokens.insert(tokens.begin(), subwords_.begin);
            tokens.push_back(subwords_.end);
        }
        return encodeByLength(
            sequences, design_.shape.width, device_,
            [&](std::span<const std::int64_t> tokens, std::int64_t count) {
                return pooled(at::tensor(at::IntArrayRef(tokens.data(), tokens.size())).view({count, -1}));
            },
            job);
    }

private:
    /// [texts, tokens] to [texts, width].
    Tensor pooled(const Tensor& tokens) const {
        Tensor states = embeddingNorm_(at::embedding(words_, tokens).to(device_) +
                                       positions_.slice(0, 0, tokens.size(1)));
        for (const TransformerLayer& layer : layers_) {
            states = layer(states);
        }
        return design_.poolFirstToken ? states.select(1, 0) : states.mean(1);
    }

    BertDesign design_;
    at::Device device_;
    Subwords subwords_;
    Tensor words_; ///< stays on the CPU: it can be most of the model
    Tensor positions_;
    Norm embeddingNorm_;
    std::vector<TransformerLayer> layers_;
};

/// The file of the pooling that modules.json lists. Throws InputError for a module that is not implemented.
std::optional<fs::path> poolingFile(hub::ModelFiles& files) {
    std::optional<fs::path> pooling;
    for (const Json& module : files.optionalJson("modules.json")) {
        const std::string type = module.value("type", "");
        const std::string kind = type.substr(type.rfind('.') + 1);
        const std::string folder = module.value("path", "");
        if (kind == "Pooling" && hub::isPlainName(folder)) {
            pooling = files.require(folder + "/config.json");
        } else if (kind != "Normalize" && (kind != "Transformer" || !folder.empty())) {
            throw InputError(fmt::format("{} has the module {} in modules.json, which is not supported",
                                         files.name(), kind));
        }
    }
    if (pooling && !files.optionalJson("config_sentence_transformers.json")
                        .value("default_prompt_name", Json())
                        .is_null()) {
        throw InputError(files.name() + " puts a default prompt before each text, which is not supported");
    }
    return pooling ? pooling : files.find("1_Pooling/config.json");
}

bool poolsFirstToken(hub::ModelFiles& files) {
    const std::optional<fs::path> file = poolingFile(files);
    const Json pooling = file ? readJsonFile(*file) : Json::object();
    for (const char* other :
         {"pooling_mode_max_tokens", "pooling_mode_weightedmean_tokens", "pooling_mode_lasttoken"}) {
        requireSetting(pooling, files.name(), other, false);
    }
    const bool first =
        pooling.value("pooling_mode_cls_token", false) || pooling.value("pooling_mode", Json()) == "cls";
    requireSetting(pooling, files.name(), "pooling_mode", first ? "cls" : "mean");
    if (first) { // with a second mode, the two vectors would be joined
        requireSetting(pooling, files.name(), "pooling_mode_mean_tokens", false);
    }
    requireSetting(pooling, files.name(), "pooling_mode_mean_sqrt_len_tokens", false);
    return first;
}

TokenizerFiles tokenizerFiles(hub::ModelFiles& files) {
    TokenizerFiles tokenizer{.config = files.optionalJson("tokenizer_config.json")};
    if (const std::optional<fs::path> whole = files.find("tokenizer.json")) {
        tokenizer.vocabulary = *whole;
    } else {
        tokenizer.vocabulary = files.require("vocab.txt");
        tokenizer.specialTokens = files.optionalJson("special_tokens_map.json");
        tokenizer.addedTokens = files.optionalJson("added_tokens.json");
    }
    return tokenizer;
}

BertDesign readDesign(const Json& config, hub::ModelFiles& files) {
    const std::string& name = files.name();
    requireSetting(config, name, "position_embedding_type", "absolute");
    BertDesign design{.shape = transformerShape(config, name, 1e-12)};

    design.poolFirstToken = poolsFirstToken(files);
    design.tokenizer = tokenizerFiles(files);
    const Json forSentences = files.optionalJson("sentence_bert_config.json");
    design.tokenizer.lowerCaseFirst = forSentences.value("do_lower_case", false);

    const Json& longest = config.at("max_position_embeddings");
    Json wanted = forSentences.value("max_seq_length", Json());
    if (wanted.is_null()) {
        wanted = design.tokenizer.config.value("model_max_length", Json());
    }
    design.mostTokens = std::max<std::int64_t>(
        3, checkedSize(wanted.is_null() || wanted >= longest ? longest : wanted, name, "longest sequence"));
    design.weights = weightFiles(files);
    return design;
}

} // namespace

SentenceModel openBert(const Json& config, hub::ModelFiles& files) {
    const BertDesign design = readDesign(config, files);
    return {"bert", {}, design.shape.width, [design](const Compute& compute) -> SentenceNetwork {
                return std::bind_front(&Bert::encode, std::make_shared<const Bert>(
                                                          design, Weights(design.weights, "bert."), compute));
            }};
}

} // namespace crosscap::pretrained
