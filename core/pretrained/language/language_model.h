#pragma once

#include "pretrained/language/decoders.h"
#include "text/pieces.h"

namespace crosscap::pretrained {

/// The layers of a block to which LoRA may add.
enum class Site { QueryKeyValue, AttentionOutput, Contract };

/// Each [tokens, its heads, head width].
struct Heads {
    Tensor queries;
    Tensor keys;
    Tensor values;
};

/// What the caller of a language model decides: what each token attends to, and what is tuned.
struct BlockHooks {
    /// Gives [tokens, heads * head width], or an undefined tensor to end the pass there.
    std::function<Tensor(std::size_t block, const Heads& heads)> attend;
    /// The `output` of a frozen layer, which it may overwrite, with whatever is added to it.
    std::function<Tensor(std::size_t block, Site site, const Tensor& input, const Tensor& output)> adapt;
};

/// A frozen decoder and its tokenizer. It is no Module, so no checkpoint or copy of a captioner holds it.
/// Tokens are numbered as Pieces does, and the start token reads as a colon. Safe on any thread.
class LanguageModel {
public:
    /// A model before its weights are read.
    struct Source {
        std::string family;
        std::vector<fs::path> files; ///< all that decides its output
        std::function<std::shared_ptr<const LanguageModel>(std::string identity, const Compute&)> load;
    };
    /// By hub name or folder. Throws InputError for a model that has no such decoder.
    static Source open(const std::string& name, const fs::path& workspaceFolder, const Job& job);

    LanguageModel(DecoderWeights weights, Pieces pieces, std::int64_t endId, std::string identity,
                  std::vector<fs::path> weightFiles, const Compute& compute);

    /// Of the content of its files. Checkpoints store it.
    const std::string& identity() const { return identity_; }
    const std::vector<fs::path>& weightFiles() const { return weightFiles_; }
    const LanguageShape& shape() const { return weights_.shape; }
    const Pieces& pieces() const { return pieces_; }

    /// One more dimension, of the model's width, in fp32.
    Tensor embed(const Tensor& tokens) const;
    /// [tokens, width] embeddings at [tokens] positions, to the states that predict the next tokens.
    Tensor run(Tensor states, const Tensor& positions, const BlockHooks& hooks) const;
    /// [rows, sayable tokens], in the compute type or fp32. Each row differs from the model's own by a
    /// constant.
    Tensor logits(const Tensor& states, const Tensor& bias) const;

private:
    DecoderWeights weights_;
    Pieces pieces_;
    std::string identity_;
    std::vector<fs::path> weightFiles_;
    Tensor modelIds_; ///< of each token
    /// Centred, since GPT-2's logits lie near -100, where bf16 has steps of a half. Made when it is first
    /// needed.
    std::shared_future<Tensor> outputs_;
    std::unique_ptr<const Int8Matrix> roundedOutputs_;
};

} // namespace crosscap::pretrained
