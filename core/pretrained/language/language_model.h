#pragma once

#include "pretrained/captioners/vlm_family.h"

namespace crosscap::pretrained {

/// A layer to which LoRA may add.
struct LoraSite {
    std::size_t block = 0;
    Site site{};
    LayerNames layers;
};

/// A frozen language model and its tokenizer. It is no Module, so no checkpoint or copy of a captioner holds
/// it. Tokens are numbered as Pieces does, and the start token reads as ChatTemplate::start. Safe on any
/// thread.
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

    struct About {
        std::string identity; ///< of the content of its files. Checkpoints store it.
        std::vector<fs::path> weightFiles;
        const VlmFamily* captioner = nullptr; ///< null if it sees no pictures
        std::int64_t endId = 0;
        bool bansTrigrams = false; ///< whether it must not say three tokens twice
        Compute compute;
    };
    LanguageModel(DecoderWeights weights, Pieces pieces, About about);

    const About& about() const { return about_; }
    const std::string& identity() const { return about_.identity; }
    const LanguageShape& shape() const { return weights_.decoder.shape; }
    const Pieces& pieces() const { return pieces_; }
    /// Of a model that sees no pictures, it only has a colon as its start.
    const ChatTemplate& chat() const { return chat_; }
    const PictureReading& picture() const { return weights_.picture; }
    const BlockStack& decoder() const { return weights_.decoder; }
    /// Null for a model that is a decoder alone.
    const BlockStack* encoder() const { return weights_.encoder ? &*weights_.encoder : nullptr; }
    std::vector<LoraSite> loraSites() const;

    /// One more dimension, of the model's width, in fp32.
    Tensor embed(const Tensor& tokens) const;
    /// [rows, sayable tokens], in the compute type or fp32. Each row differs from the model's own by a
    /// constant.
    Tensor logits(const Tensor& states, const Tensor& bias) const;
    /// The logits after each token of a text, with no picture and nothing tuned. An encoder reads it too.
    Tensor logitsOfText(std::string_view text) const;

private:
    DecoderWeights weights_;
    Pieces pieces_;
    About about_;
    ChatTemplate chat_;
    Tensor modelIds_; ///< of each token
    /// Some rows of the output table. They are centred, since GPT-2's logits lie near -100, where bf16 has
    /// steps of a half.
    std::function<Tensor(std::int64_t first, std::int64_t end)> readOutputs_;
    std::shared_future<Tensor> outputs_; ///< all of them, made when they are first needed
    std::unique_ptr<const Int8Matrix> roundedOutputs_;
};

} // namespace crosscap::pretrained
