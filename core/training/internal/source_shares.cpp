#include "training/internal/source_shares.h"

#include <cmath>
#include <numeric>

namespace crosscap {

SourceShare sourceShare(const ImageSet& validation, double tunedScore, double untrainedScore) {
    // The scores are of few pictures, so a finer share would only split the batches.
    constexpr double steps = 20;
    const double both = tunedScore + untrainedScore;
    SourceShare result{validation.domain(), both > 0 ? std::round(steps * tunedScore / both) / steps : 1,
                       std::vector<float>(validation.pooled(0).size())};
    const auto count = static_cast<float>(validation.size());
    for (std::size_t image = 0; image < validation.size(); ++image) {
        std::ranges::transform(result.centre, validation.pooled(image), result.centre.begin(),
                               [&](float sum, float value) { return sum + value / count; });
    }
    return result;
}

double shareOfPicture(const std::vector<SourceShare>& sources, std::span<const float> pooled) {
    const auto squaredDistance = [&](const SourceShare& source) {
        return std::inner_product(pooled.begin(), pooled.end(), source.centre.begin(), 0.0, std::plus(),
                                  [](float one, float other) { return (one - other) * (one - other); });
    };
    return std::ranges::min_element(sources, {}, squaredDistance)->share;
}

double meanShare(const std::vector<SourceShare>& sources) {
    const std::vector<double> shares = mapped(sources, &SourceShare::share);
    return std::reduce(shares.begin(), shares.end()) / static_cast<double>(shares.size());
}

} // namespace crosscap
