#pragma once

#include "pretrained/weights.h"
#include "tensors/decoder_operators.h"
#include "tensors/int8_matrix.h"

#include <future>

namespace crosscap::pretrained {

struct LanguageShape {
    std::int64_t width = 0;
    std::int64_t innerWidth = 0;
    std::int64_t layers = 0;
    std::int64_t heads = 0;
    std::int64_t keyHeads = 0; ///< fewer than `heads` if those share their keys and values
    std::int64_t headWidth = 0;
    std::int64_t context = 0; ///< the most tokens that it can read
};

/// Unlike Dense, it lets a gradient through to its input. It takes and gives fp32.
class Projection {
public:
    /// `readWeight` gives [outputs, inputs], and is asked again for the first gradient. `bias` may be
    /// undefined.
    Projection(const std::function<Tensor()>& readWeight, const Tensor& bias, const Compute& compute);

    Tensor operator()(const Tensor& input) const;
    /// Followed by GELU, in its tanh form.
    Tensor activated(const Tensor& input) const;

private:
    std::shared_ptr<const Int8Matrix> rounded_; ///< in place of `weight_`
    std::shared_future<Int8Matrix> transposed_; ///< made when it is first needed
    Tensor weight_;
    Tensor bias_;
};

/// A layer norm, or without a bias an RMS norm.
struct StateNorm {
    Tensor weight;
    Tensor bias;
    double epsilon = 0;

    Tensor operator()(const Tensor& states) const {
        return bias.defined() ? at::layer_norm(states, weight.sizes(), weight, bias, epsilon)
                              : rmsNorm(states, weight, epsilon);
    }
};

struct DecoderBlock {
    StateNorm attentionNorm;
    Projection queryKeyValue;
    Projection attentionOutput;
    StateNorm feedForwardNorm;
    Projection expand;
    Projection contract;
    bool gated = false; ///< SwiGLU, whose gates are the first half of `expand`; or else GELU
};

/// The weights of a decoder-only language model. Its tables are as Weights::stored gives them, by the model's
/// own ids.
struct DecoderWeights {
    LanguageShape shape;
    std::vector<DecoderBlock> blocks;
    StateNorm lastNorm;
    Tensor inputTable;
    Tensor outputTable; ///< undefined if it is the input table
    Tensor places;      ///< [context, width], if positions are learned
    Tensor frequencies; ///< [head width / 2], if they are rotary
};

DecoderWeights gpt2Decoder(const Json& config, hub::ModelFiles& files, const Compute& compute);
DecoderWeights llamaDecoder(const Json& config, hub::ModelFiles& files, const Compute& compute);
/// The Llama inside it.
DecoderWeights smolVlmDecoder(const Json& config, hub::ModelFiles& files, const Compute& compute);

} // namespace crosscap::pretrained
