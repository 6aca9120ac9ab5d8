// Devlin et al., "BERT", NAACL 2019, pooled as sentence-transformers pools it. The MiniLMs are small BERTs.
#include "hub/model_files.h"
#include "pretrained/frozen_layers.h"
#include "pretrained/language/sentence_model.h"
#include "support/strings.h"
#include "text/subwords/subwords.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

constexpr std::size_t cpuBatchTokens = 1024;
constexpr std::size_t gpuBatchTokens = 16384;

struct BertDesign {
    TransformerShape shape;
    std::size_t mostTokens = 0;  ///< with the two markers; the rest of a text is cut off
    bool poolFirstToken = false; ///< or the mean of all
    fs::path weights;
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
        // Texts of one length go together, so nothing is padded and no mask is needed.
        struct Group {
            std::vector<std::int64_t> rows;
            TokenIds tokens;
        };
        std::map<std::size_t, Group> byLength;
        for (std::int64_t row = 0; row < std::ssize(texts); ++row) {
            TokenIds tokens = subwords_.split(trimmed(texts[row]));
            tokens.resize(std::min(tokens.size(), design_.mostTokens - 2));
            tokens.insert(tokens.begin(), subwords_.begin);
            tokens.push_back(subwords_.end);
            Group& group = byLength[tokens.size()];
            group.rows.push_back(row);
            group.tokens.insert(group.tokens.end(), tokens.begin(), tokens.end());
        }
        Tensor vectors = at::empty({std::ssize(texts), design_.shape.width}, at::kFloat);
        for (const auto& [length, group] : byLength) {
            const std::size_t batch = 1 + (device_.is_cpu() ? cpuBatchTokens : gpuBatchTokens) / length;
            std::vector<Tensor> parts;
            for (const Tensor& tokens :
                 at::tensor(group.tokens).view({std::ssize(group.rows), -1}).split(std::int64_t(batch))) {
                job.throwIfStopped();
                parts.push_back(pooled(tokens));
            }
            vectors.index_copy_(0, at::tensor(group.rows), at::cat(parts).cpu());
        }
        return vectors;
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

BertDesign readDesign(hub::ModelFiles& files) {
    const std::string& name = files.name();
    const Json config = readJsonFile(files.require("config.json"));
    if (const std::string type = config.value("model_type", "model of no stated type"); type != "bert") {
        throw InputError(
            fmt::format("{} is a {}. A sentence encoder must be a BERT or a MiniLM", name, type));
    }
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
    design.weights = files.require("model.safetensors");
    return design;
}

} // namespace

SentenceModel openBert(const std::string& name, const fs::path& workspaceFolder, const Job& job) {
    hub::ModelFiles files(name, workspaceFolder, job);
    const BertDesign design = blamingConfig(name, [&] { return readDesign(files); });
    const auto load = [design, name](const Compute& compute) -> SentenceNetwork {
        const auto bert = blamingWeights(design.weights, [&] {
            return blamingConfig(name, [&] {
                return std::make_shared<const Bert>(design, Weights(design.weights, "bert."), compute);
            });
        });
        return [bert, file = design.weights](const std::vector<std::string_view>& texts, const Job& running) {
            return blamingWeights(file, [&] { return bert->encode(texts, running); });
        };
    };
    return {"bert", files.used(), design.shape.width, load};
}

} // namespace crosscap::pretrained
