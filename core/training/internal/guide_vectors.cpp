#include "training/internal/guide_vectors.h"

#include "features/joint_space.h"
#include "support/hash.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <algorithm>

namespace crosscap {
namespace {

/// The text tower is slow, so it reads one caption of each picture: the one that a sentence store would draw
/// first, whose vector may be cached.
std::string chosenCaption(const Item& item) {
    const auto seed = static_cast<std::uint64_t>(ExperimentOptions().seed);
    return std::string(trimmed(std::ranges::min(
        item.captions, {}, [&](const std::string& text) { return hash64(trimmed(text), seed); })));
}

} // namespace

decltype(PairedSet::sentenceVectors) lazySentenceVectors(GuideInputs inputs) {
    return [inputs = std::move(inputs), kept = std::make_shared<std::shared_ptr<const UnitVectors>>()] {
        if (!*kept) {
            *kept = sentenceVectors(textsOf(*inputs.domain), inputs.encoders, inputs.cacheFolder, inputs.job);
        }
        return *kept;
    };
}

decltype(PairedSet::jointVectors) lazyJointVectors(GuideInputs inputs, std::vector<std::size_t> items) {
    return [inputs = std::move(inputs), items = std::move(items)] {
        const Domain& domain = *inputs.domain;
        std::vector<std::string> texts;
        for (const std::size_t item : items) {
            if (domain.items[item].file.empty()) {
                throw InputError("the joint space needs pictures, and " + domain.name + " has only features");
            }
            texts.push_back(chosenCaption(domain.items[item]));
        }
        JointSpace space(inputs.encoders, inputs.cacheFolder, inputs.job);
        const std::shared_ptr<const UnitVectors> pictures = space.pictures(domain, items, inputs.job);
        const std::shared_ptr<const UnitVectors> captions = space.sentences(texts, inputs.job);
        Matrix vectors(items.size(), 2 * space.width());
        for (std::size_t row = 0; row < items.size(); ++row) {
            std::ranges::copy(pictures->vector(items[row]), vectors.row(row).begin());
            std::ranges::copy(captions->vector(row), vectors.row(row).subspan(space.width()).begin());
        }
        return vectors;
    };
}

} // namespace crosscap
