#include "analysis/triplets.h"

#include "methods/lsml/examples.h"
#include "methods/lsml/mining.h"
#include "runs/step_log.h"
#include "support/hash.h"
#include "training/experiment.h"
#include "training/guarded_splits.h"
#include "training/internal/split_guard.h"

#include <algorithm>

namespace crosscap {

fs::path tripletsFile(const Run& run) {
    return run.folder() / "triplets.jsonl";
}

TripletRecord readTriplets(const Run& run) {
    TripletRecord all;
    readStepLog(tripletsFile(run), 0, [&](const Json& line) {
        TripletRecord record = tripletRecordFrom(line);
        std::ranges::move(record.triplets, std::back_inserter(all.triplets));
        std::ranges::move(record.probes, std::back_inserter(all.probes));
        all.supply = std::move(record.supply);
    });
    return all;
}

TripletPreview::TripletPreview(const Workspace& workspace, Settings chosen, const Job& job) {
    constexpr std::size_t mostAnchors = 256;
    constexpr std::int64_t mostCandidates = 8192;
    chosen["method"] = "lsml";
    DataSurvey survey(workspace, job);
    const Settings settings = withWordLimits(survey, resolveExperiment(workspace, chosen));
    PictureFeed feed(workspace.cacheFolder(), settings, {});
    const GuardedData data = guardData(survey, settings, guardSplits(survey, settings).splits, feed);
    const std::span sets(data.training.sources);
    auto options = readOptions<LsmlOptions>(settings);
    const std::int64_t pool =
        options.bank > 0 ? options.bank : std::get<std::int64_t>(settings.at("train.images"));
    Random random(hash64("preview"));
    const std::vector<Sample> samples = drawSamples(sets, std::min(pool, mostCandidates), random);
    const auto anchors = std::span(samples).first(std::min(samples.size(), mostAnchors));

    const auto cosinesUnder = [&](Guidance guidance) {
        LsmlOptions guided = options;
        guided.guidance = guidance;
        Guide guide(sets, guided, {});
        return compareCues(guide.cues(anchors), guide.cues(samples), samples.size(), guided).cosine;
    };
    imageCosine_ = cosinesUnder(Guidance::Image);
    if (options.guidance == Guidance::Joint) {
        jointCosine_ = cosinesUnder(Guidance::Joint);
    }
    options.guidance = Guidance::Both;
    Guide byText(sets, options, readOptions<VisualWordOptions>(settings));
    Similarities ofText = compareCues(byText.cues(anchors), byText.cues(samples), samples.size(), options);
    iou_ = std::move(ofText.iou);
    sentenceCosine_ = std::move(ofText.cosine);
    domains_ = mapped(sets, [](const PairedSet& set) { return set.images.domain(); });
    samples_ = mapped(samples, [&](const Sample& sample) { return describeSample(sample, sets, byText); });
    sets_ = mapped(samples, &Sample::set);
}

const Matrix& TripletPreview::cosines(const LsmlOptions& options) const {
    return options.guidance == Guidance::Image   ? imageCosine_
           : options.guidance == Guidance::Joint ? jointCosine_
                                                 : sentenceCosine_;
}

std::vector<Thresholds> TripletPreview::thresholds(const LsmlOptions& options, std::size_t anchor,
                                                   const std::vector<float>& values) const {
    std::vector<Sample> candidates(sets_.size());
    for (std::size_t index = 0; index < sets_.size(); ++index) {
        candidates[index] = {.set = sets_[index], .image = index};
    }
    return thresholdsBySource(candidates[anchor], candidates, values, options);
}

std::vector<float> TripletPreview::similarities(const LsmlOptions& options, std::size_t anchor) const {
    const std::span<const float> iou = iou_.row(anchor);
    const std::span<const float> cosine = cosines(options).row(anchor);
    const float iouWeight = options.usesWords() ? 1 : 0;
    const auto cosineWeight = static_cast<float>(options.cosineWeight());
    std::vector<float> values(samples_.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = std::max(iouWeight * iou[index], cosineWeight * cosine[index]);
    }
    values[anchor] = -1;
    return values;
}

bool TripletPreview::inInterPool(const LsmlOptions& options, std::size_t anchor,
                                 std::size_t candidate) const {
    return options.interPool == Pool::AllSources || domains_.size() == 1 || sets_[candidate] != sets_[anchor];
}

std::vector<double> TripletPreview::histogram(const LsmlOptions& options, std::size_t bins) const {
    std::vector<double> shares(bins);
    const double share =
        1.0 / static_cast<double>(std::max<std::size_t>(anchors() * (samples_.size() - 1), 1));
    for (std::size_t anchor = 0; anchor < anchors(); ++anchor) {
        for (const float value : similarities(options, anchor)) {
            if (value >= 0) {
                shares[std::min(static_cast<std::size_t>(value * static_cast<float>(bins)), bins - 1)] +=
                    share;
            }
        }
    }
    return shares;
}

std::vector<TripletPreview::Lacking> TripletPreview::lacking(const LsmlOptions& options) const {
    std::vector<Lacking> shares(domains_.size());
    for (std::size_t anchor = 0; anchor < anchors(); ++anchor) {
        const std::vector<float> values = similarities(options, anchor);
        const std::vector<Thresholds> ofSources = thresholds(options, anchor, values);
        const auto any = [&](bool positive, bool own) {
            for (std::size_t index = 0; index < values.size(); ++index) {
                const Thresholds& limits = ofSources[sets_[index]];
                if ((positive ? limits.isPositive(values[index]) : limits.isNegative(values[index])) &&
                    (own ? sets_[index] == sets_[anchor] : inInterPool(options, anchor, index))) {
                    return true;
                }
            }
            return false;
        };
        const double share =
            1.0 / static_cast<double>(std::ranges::count(std::span(sets_).first(anchors()), sets_[anchor]));
        Lacking& ofDomain = shares[sets_[anchor]];
        ofDomain.positive += any(true, false) ? 0 : share;
        ofDomain.negative += any(false, false) ? 0 : share;
        ofDomain.intraTriplet += any(true, true) && any(false, true) ? 0 : share;
    }
    return shares;
}

Triplet TripletPreview::example(const LsmlOptions& options, std::size_t anchor, std::uint64_t draw) const {
    const std::vector<float> values = similarities(options, anchor);
    const std::vector<Thresholds> ofSources = thresholds(options, anchor, values);
    const std::vector<std::size_t> order = Random(draw, anchor).permutation(values.size());
    const auto firstMember = [&](const auto& qualifies) {
        const auto found = std::ranges::find_if(order, [&](std::size_t index) {
            return inInterPool(options, anchor, index) && qualifies(index);
        });
        TripletMember member;
        if (found != order.end()) {
            member = samples_[*found];
            member.iou = iou_.row(anchor)[*found];
            member.cosine = cosines(options).row(anchor)[*found];
            member.similarity = values[*found];
        }
        return member;
    };
    Triplet triplet{.kind = "inter", .anchor = samples_[anchor]};
    triplet.positive =
        firstMember([&](std::size_t index) { return ofSources[sets_[index]].isPositive(values[index]); });
    const bool fromAnySource = options.interPool != Pool::OneOtherSource || triplet.positive.domain.empty();
    triplet.negative = firstMember([&](std::size_t index) {
        return ofSources[sets_[index]].isNegative(values[index]) &&
               (fromAnySource || samples_[index].domain == triplet.positive.domain);
    });
    return triplet;
}

} // namespace crosscap
