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

std::vector<std::vector<Caption>*> TrainingData::captionLists(std::span<PairedSet> more) {
    std::vector<std::vector<Caption>*> lists;
    for (PairedSet* set : pairedSets(more)) {
        std::ranges::transform(set->captions, std::back_inserter(lists),
                               [](auto& captions) { return &captions; });
    }
    if (unpairedTarget) {
        lists.push_back(&unpairedTarget->sentences);
    }
    return lists;
}

std::vector<PairedSet*> TrainingData::pairedSets(std::span<PairedSet> more) {
    std::vector<PairedSet*> sets(pairedTarget ? 1 : 0, pairedTarget ? &*pairedTarget : nullptr);
    for (const std::span<PairedSet> some : {std::span(sources), more}) {
        std::ranges::transform(some, std::back_inserter(sets), [](PairedSet& set) { return &set; });
    }
    return sets;
}

} // namespace crosscap
