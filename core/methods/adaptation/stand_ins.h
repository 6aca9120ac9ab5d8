#pragma once

#include "features/sentence_projection.h"
#include "methods/adaptation/options.h"
#include "methods/method.h"

namespace crosscap {

/// For each sentence of the target's store, its place in the UnpairedSet, or -1 if it was dropped there.
/// Throws InputError if all were.
std::vector<std::int64_t> placesOfStored(const UnpairedSet& target);

/// Training without pictures: each stored sentence is to be said from its own projection.
class StandIns {
public:
    StandIns(const UnpairedSet& target, const SentenceOptions& options);

    /// The mean over the words of `count` sentences.
    Tensor crossEntropy(const Captioner& model, std::int64_t count, double smoothing, Step& step) const;

private:
    const UnpairedSet& target_;
    SentenceProjection projection_;
    double noise_;
    std::vector<std::int64_t> places_;
    std::vector<std::int64_t> rows_; ///< of the store, each as often as the data has it
};

} // namespace crosscap
