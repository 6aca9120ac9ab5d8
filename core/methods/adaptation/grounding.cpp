#include "methods/adaptation/grounding.h"

namespace crosscap {

Tensor expectedDetection(const PolicyGradient& policy, const Tensor& detections, const Tensor& words) {
    const Tensor says =
        (policy.sentences.unsqueeze(2) == words).to(torch::kInt32); // [sentences, length, words]
    const Tensor gains =
        detections.unsqueeze(1).where(says.cumsum(1) == says, -detections.abs().unsqueeze(1));
    const Tensor chances = policy.logProbabilities.index_select(1, words).exp();
    return (chances * gains.flatten(0, 1).index_select(0, policy.places)).sum() / policy.sentences.size(0);
}

} // namespace crosscap
