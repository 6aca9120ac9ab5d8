#pragma once

#include "pretrained/language/blocks.h"

namespace crosscap::pretrained {

/// What a vision-language model does with a picture's cached regions.
struct PictureReading {
    std::int64_t tileRegions = 0; ///< 0 if it has no tiles
    std::int64_t deepLayers = 0;  ///< after its own token, a region has one more for each of the first blocks
    Tensor connectorBias;         ///< may be undefined
    std::optional<StateNorm> norm; ///< of the regions, and of their mean, which then comes before them
};

/// The weights of a language model. Its tables are as Weights::stored gives them, by the model's own ids.
struct DecoderWeights {
    BlockStack decoder;
    std::optional<BlockStack> encoder;
    Tensor inputTable;
    Tensor outputTable; ///< undefined if it is the input table
    PictureReading picture;
};

DecoderWeights gpt2Decoder(const Json& config, hub::ModelFiles& files, const Compute& compute);
/// Also of Qwen2 and Qwen3.
DecoderWeights llamaDecoder(const Json& config, hub::ModelFiles& files, const Compute& compute);

// `trunk` is what the names of the weights start with, after "model.".
DecoderWeights readLlama(const Json& config, bool tied, const std::string& trunk, hub::ModelFiles& files,
                         const Compute& compute);
DecoderWeights readBart(const Json& config, const std::string& trunk, hub::ModelFiles& files,
                        const Compute& compute);

} // namespace crosscap::pretrained
