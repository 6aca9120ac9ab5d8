#include "methods/training_data.h"

#include "features/joint_space.h"
#include "support/error.h"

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

Matrix GuideVectors::joint() const {
    std::vector<std::string> texts;
    for (const std::size_t item : items) {
        if (domain->items[item].file.empty()) {
            throw InputError("the joint space needs pictures, and " + domain->name + " has only features");
        }
        // The text tower is slow, so it reads the one caption that a store of the usual seed would draw
        // first.
        texts.push_back(drawSentences(domain->items[item].captions, 1, 1).at(0));
    }
    JointSpace space(encoders, cacheFolder, job);
    const std::shared_ptr<const UnitVectors> pictures = space.pictures(*domain, items, job);
    const std::shared_ptr<const UnitVectors> captions = space.sentences(texts, job);
    Matrix vectors(items.size(), 2 * space.width());
    for (std::size_t row = 0; row < items.size(); ++row) {
        std::ranges::copy(captions->vector(row),
                          std::ranges::copy(pictures->vector(items[row]), vectors.row(row).begin()).out);
    }
    return vectors;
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
