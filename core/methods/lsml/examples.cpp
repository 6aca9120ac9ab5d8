#include "methods/lsml/examples.h"

#include "methods/lsml/mining.h"

#include <algorithm>
#include <cmath>

namespace crosscap {

std::vector<Sample> drawSamples(std::span<const PairedSet> sets, std::size_t count, Random& random) {
    std::vector<Sample> samples;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        for (std::size_t image = 0; image < sets[set].images.size(); ++image) {
            samples.push_back({set, image, random.below(sets[set].captions[image].size())});
        }
    }
    random.shuffle(samples);
    samples.resize(std::min(count, samples.size()));
    return samples;
}

TripletMember describeSample(const Sample& sample, std::span<const PairedSet> sets, const Guide& guide) {
    const PairedSet& set = sets[sample.set];
    return {set.images.domain(), set.images.id(sample.image),
            std::string(set.captions[sample.image][sample.caption].text), guide.visualWordsOf(sample)};
}

TripletMember withSimilarities(TripletMember member, const Similarities& similarities, std::size_t anchor,
                               std::size_t candidate) {
    member.iou = similarities.iou.row(anchor)[candidate];
    member.cosine = similarities.cosine.row(anchor)[candidate];
    member.similarity = similarities.combined.row(anchor)[candidate];
    return member;
}

void measure(Triplet& triplet, double positiveSquare, double negativeSquare, double margin) {
    triplet.positive.distance = std::sqrt(positiveSquare);
    triplet.negative.distance = std::sqrt(negativeSquare);
    triplet.hinge = std::max(positiveSquare - negativeSquare + margin, 0.0);
}

Probes chooseProbes(std::span<const PairedSet> sets, Guide& guide, const LsmlOptions& options,
                    Random random) {
    constexpr std::size_t probeCount = 16;
    const std::vector<Sample> candidates = drawSamples(sets, 1024, random);
    const auto anchors =
        std::span(candidates).first(std::min<std::size_t>(candidates.size(), 4 * probeCount));
    const Similarities similarities =
        compareCues(guide.cues(anchors), guide.cues(candidates), candidates.size(), options);
    const Pool pool = sets.size() > 1 && options.beta > 0 ? options.interPool : Pool::OwnSource;
    const std::vector<Mined> mined =
        mineTriplets(anchors, candidates, similarities.combined, pool, options, random);

    Probes probes;
    for (std::size_t anchor = 0; anchor < anchors.size() && probes.triplets.size() < probeCount; ++anchor) {
        if (mined[anchor].positives.empty()) {
            continue;
        }
        const auto partner = [&](std::size_t candidate) {
            probes.samples.push_back(candidates[candidate]);
            return withSimilarities(describeSample(candidates[candidate], sets, guide), similarities, anchor,
                                    candidate);
        };
        probes.samples.push_back(anchors[anchor]);
        probes.triplets.push_back({.kind = "probe",
                                   .anchor = describeSample(anchors[anchor], sets, guide),
                                   .positive = partner(mined[anchor].positives.front()),
                                   .negative = partner(mined[anchor].negatives.front())});
    }
    return probes;
}

} // namespace crosscap
