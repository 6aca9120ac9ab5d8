#pragma once

#include "methods/retrieval/consensus.h"
#include "training/internal/checkpoint.h"

namespace crosscap {

/// The decoder `vote`: the captioner proposes, and the target's sentences near the picture choose. That is
/// minimum-Bayes-risk decoding, with those sentences in the place of references.
class CaptionVote {
public:
    /// Both outlive it.
    CaptionVote(const Network& network, const SentenceStore& store);

    /// One caption for each image. `pictures` are their joint vectors.
    std::vector<Decoded> operator()(const ImageBatch& images, std::span<const SentenceStore::Query> pictures,
                                    DecodeOptions options, const PictureSeeds& seeds) const;

private:
    const Network& network_;
    const SentenceStore& store_;
    Consensus consensus_;
};

} // namespace crosscap
