#include "methods/training_data.h"

#include <algorithm>

namespace crosscap {

ImageSet::ImageSet(std::shared_ptr<const Domain> domain, std::shared_ptr<const ImageFeatures> features,
                   std::vector<std::size_t> items)
    : domain_(std::move(domain)), features_(std::move(features)), items_(std::move(items)) {
    std::erase_if(items_, [&](std::size_t item) { return features_->regionCount(item) == 0; });
}

bool ImageSet::hasPictures() const {
    return !items_.empty() &&
           std::ranges::none_of(items_, [&](std::size_t item) { return domain_->items[item].file.empty(); });
}

} // namespace crosscap
