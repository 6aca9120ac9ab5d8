#pragma once

#include "methods/adaptation/options.h"
#include "methods/method.h"

namespace crosscap {

/// Turns a vector of the joint space into the weighted mean of the stored sentences near it, as in DeCap (Li
/// et al. 2023). Pictures and sentences lie far apart in that space, but their projections do not, so a
/// captioner that was trained on those of sentences can read those of pictures.
class SentenceProjection {
public:
    SentenceProjection(const SentenceStore& store, const SentenceOptions& options);

    /// Of these stored sentences, each with noise, as in CapDec (Nukrai et al. 2022), and
    /// with itself left out: a picture's caption is not in the store either.
    ImageBatch ofSentences(const std::vector<std::int64_t>& rows, const Compute& compute,
                           Random& random) const;

    /// Of each picture that has a vector. Null gives features of no image, which tell their kind.
    std::shared_ptr<const ImageFeatures> ofPictures(const UnitVectors* pictures) const;

private:
    /// `cosines` is [rows, sentences]. The result's values have a mean square of 1.
    Tensor project(const Tensor& cosines, const Tensor& leftOut = {}) const;

    std::string identity_;
    SentenceOptions options_;
    Tensor vectors_;
    Tensor centred_; ///< and of length 1 again
    Tensor logCounts_;
    Tensor usualCosines_;
};

/// Training without pictures: each stored sentence is to be said from its own projection.
class StandIns {
public:
    StandIns(const UnpairedSet& target, const SentenceOptions& options);

    /// The mean over the words of `count` sentences.
    Tensor crossEntropy(const Captioner& model, std::int64_t count, double smoothing, Step& step) const;

private:
    const UnpairedSet& target_;
    SentenceProjection projection_;
    std::vector<std::int64_t> places_;
    std::vector<std::int64_t> rows_; ///< of the store, each as often as the data has it
};

} // namespace crosscap
