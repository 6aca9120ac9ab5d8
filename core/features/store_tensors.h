#pragma once

#include "features/sentence_store.h"
#include "tensors/compute.h"

// A store of sentences, as LibTorch computes with it.
namespace crosscap {

/// About the one at which SigLIP and CLIP were trained, so that a softmax of cosines is their belief.
inline constexpr double beliefTemperature = 0.01;

/// In one product with all sentences.
inline constexpr std::int64_t picturesAtOnce = 256;

/// [sentences, width]
Tensor vectorsOf(const SentenceStore& store);
Tensor countsOf(const SentenceStore& store);
Tensor biasesOf(const SentenceStore& store);

/// What to add to each sentence's cosines so that the pictures' beliefs together use it in proportion to its
/// count: its potential in entropic optimal transport, by Sinkhorn's iteration (Cuturi 2013). Of the products
/// of pictures and sentences it keeps `keptProducts`, and computes the others anew in each round.
Tensor balancingOffsets(const Tensor& pictures, const Tensor& sentences, const Tensor& counts,
                        std::int64_t keptProducts = 1 << 24);

} // namespace crosscap
