#pragma once

#include "pretrained/captioners/vlm_family.h"
#include "pretrained/language/sentence_model.h"

namespace crosscap::pretrained {

/// A kind of pretrained model, with the towers that it has. Those with both put pictures and text into one
/// space.
struct Family {
    std::string type; ///< as config.json has it
    Architecture (*image)(const Json& config, const std::string& model, std::int64_t side) = nullptr;
    SentenceModel (*text)(const Json& config, hub::ModelFiles& files) = nullptr;
    DecoderWeights (*decoder)(const Json& config, hub::ModelFiles& files, const Compute& compute) = nullptr;
    const VlmFamily* captioner = nullptr; ///< which has its own tower, in place of `image`
};

/// Without towers if it is unknown. Throws InputError for a Florence-2 in its first layout.
Family familyOf(const Json& config);

/// By any value of `encoder.image`. Reads config.json alone.
bool hasBothTowers(const std::string& name, const fs::path& workspaceFolder, const Job& job);

/// `compute`, without int8 unless that is known to leave an encoder's vectors as they are. A captioner's
/// tower is tried instead.
Compute computeForEncoder(std::string_view family, Compute compute);

} // namespace crosscap::pretrained
