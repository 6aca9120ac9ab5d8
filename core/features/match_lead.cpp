#include "features/match_lead.h"

#include "features/store_tensors.h"
#include "tensors/one_dnn.h"

#include <fmt/core.h>

namespace crosscap {

std::optional<double> matchLead(const Tensor& pictures, const Tensor& sentences) {
    constexpr std::int64_t fewest = 10;
    constexpr std::int64_t sentencesForEachNear = 100;
    if (std::min(pictures.size(0), sentences.size(0)) < fewest) {
        return std::nullopt;
    }
    const std::int64_t near = std::max<std::int64_t>(sentences.size(0) / sentencesForEachNear, 1);
    double ofNearest = 0;
    for (const Tensor& block : pictures.split(picturesAtOnce)) {
        ofNearest += std::get<0>(rowProducts(block, sentences).topk(near, 1)).mean(1).sum().item<double>();
    }
    const auto ofConstant = sentences.mv(pictures.mean(0)).max().item<double>();
    return (ofNearest / static_cast<double>(pictures.size(0)) - ofConstant) / beliefTemperature;
}

std::string describeMatchLead(double lead, const std::string& target) {
    const std::string figure =
        fmt::format("their lead is {:.1f}, and {:.0f} is enough", lead, leastSoundLead);
    if (lead >= leastSoundLead) {
        return fmt::format("The joint space can match the pictures and sentences of {}: {}.", target, figure);
    }
    return fmt::format(
        "The joint space can hardly match the pictures and sentences of {}: {}. The captions may "
        "be no better than one sentence for all pictures. Check that the sentences are about "
        "such pictures, try an encoder.image that knows this field, or caption some pictures "
        "and use finetune.",
        target, figure);
}

} // namespace crosscap
