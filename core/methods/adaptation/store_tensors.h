#pragma once

#include "methods/training_data.h"
#include "tensors/compute.h"

// A target's store of sentences, as training computes with it.
namespace crosscap {

/// About the one at which SigLIP and CLIP were trained, so that a softmax of cosines is their belief.
inline constexpr double beliefTemperature = 0.01;

/// [sentences, width]
Tensor vectorsOf(const SentenceStore& store);
Tensor countsOf(const SentenceStore& store);
Tensor usualCosinesOf(const SentenceStore& store);

/// For each sentence of the target's store, its place in the UnpairedSet, or -1 if it was dropped there.
/// Throws InputError if all were.
std::vector<std::int64_t> placesOfStored(const UnpairedSet& target);

/// What to add to each sentence's cosines so that the pictures' beliefs together use it in proportion to its
/// count: its potential in entropic optimal transport, by Sinkhorn's iteration (Cuturi 2013). `cosines` is
/// [pictures, sentences].
Tensor balancingOffsets(const Tensor& cosines, const Tensor& counts);

} // namespace crosscap
