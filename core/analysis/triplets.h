#pragma once

#include "methods/lsml/options.h"
#include "methods/lsml/triplet_record.h"
#include "runs/run.h"
#include "support/job.h"
#include "support/matrix.h"

#include <optional>

namespace crosscap {

fs::path tripletsFile(const Run& run);

/// All of a run's records as one, in order of step, with the newest supply. Empty for a method without
/// triplets.
TripletRecord readTriplets(const Run& run);

/// What LSML would have to choose from, before any training: a bank's worth of source samples, and how alike
/// the first few are to all of them under each guidance. Its questions take a millisecond or two.
class TripletPreview {
public:
    /// `chosen` is as for resolveExperiment, whatever its method. Computes missing features.
    TripletPreview(const Workspace& workspace, Settings chosen, const Job& job);

    const std::vector<std::string>& domains() const { return domains_; }
    /// The anchors come first.
    const std::vector<TripletMember>& samples() const { return samples_; }
    std::size_t anchors() const { return iou_.rows; }

    /// Joint guidance is slow to prepare, so it is there only if it was chosen.
    bool offers(Guidance guidance) const { return guidance != Guidance::Joint || jointCosine_.rows > 0; }

    /// The share of anchor and candidate pairs in each of `bins` equal parts of [0, 1].
    std::vector<double> histogram(const LsmlOptions& options, std::size_t bins) const;

    /// Shares of one domain's anchors.
    struct Lacking {
        double positive = 0;     ///< with no positive in the inter-domain pool
        double negative = 0;     ///< with no negative there
        double intraTriplet = 0; ///< with no triplet in their own domain
    };
    /// For each of domains().
    std::vector<Lacking> lacking(const LsmlOptions& options) const;

    /// A random inter-domain triplet, the same for the same `draw` while its members qualify. A member that
    /// the thresholds leave empty has no domain.
    Triplet example(const LsmlOptions& options, std::size_t anchor, std::uint64_t draw) const;

private:
    /// Of `anchor` to every sample; -1 to itself.
    std::vector<float> similarities(const LsmlOptions& options, std::size_t anchor) const;
    const Matrix& cosines(const LsmlOptions& options) const;
    std::vector<Thresholds> thresholds(const LsmlOptions& options, std::size_t anchor,
                                       const std::vector<float>& values) const;
    bool inInterPool(const LsmlOptions& options, std::size_t anchor, std::size_t candidate) const;

    std::vector<std::string> domains_;
    std::vector<TripletMember> samples_;
    std::vector<std::size_t> sets_; ///< of each sample
    Matrix iou_;
    Matrix sentenceCosine_;
    Matrix imageCosine_;
    Matrix jointCosine_;
};

} // namespace crosscap
