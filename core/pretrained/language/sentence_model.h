#pragma once

#include "hub/model_files.h"
#include "pretrained/encoder_choices.h"
#include "support/files.h"
#include "support/job.h"
#include "tensors/compute.h"
#include "text/subwords/subwords.h"

#include <functional>

namespace crosscap::pretrained {

/// Texts to fp32 [texts, width] on the CPU, not yet of length 1.
using SentenceNetwork = std::function<Tensor(const std::vector<std::string_view>& texts, const Job& job)>;

/// A sentence encoder before its weights are read, which cached vectors never need.
struct SentenceModel {
    using LengthTest = std::function<bool(std::string_view)>;

    std::string family;
    std::vector<fs::path> files; ///< all that decides its output; none if it is built in
    std::int64_t width = 0;
    std::function<SentenceNetwork(const Compute&)> load;
    std::size_t textsPerChunk = 2048; ///< a few seconds' work
    CosineScale cosineScale;          ///< of a text tower
    /// Of a text tower: reads its tokenizer, to tell whether it takes a whole text.
    std::function<LengthTest()> loadLengthTest;
};

SentenceModel builtinWords();

/// By any value of `encoder.sentence`. A relative folder may also lie in `workspaceFolder`.
SentenceModel openSentenceModel(const std::string& name, const fs::path& workspaceFolder, const Job& job);

/// `config` is the model's config.json.
SentenceModel openBert(const Json& config, hub::ModelFiles& files);
SentenceModel openSigLipText(const Json& config, hub::ModelFiles& files);
SentenceModel openClipText(const Json& config, hub::ModelFiles& files);

/// Takes the tokens of `texts` texts of one length, end to end, and gives [texts, width].
using BatchEncoder = std::function<Tensor(std::span<const std::int64_t> tokens, std::int64_t texts)>;

/// [texts, width] on the CPU. Texts of one length go together, so nothing is padded and no mask is needed.
Tensor encodeByLength(const std::vector<TokenIds>& texts, std::int64_t width, at::Device device,
                      const BatchEncoder& encode, const Job& job);

} // namespace crosscap::pretrained
