#pragma once

#include "methods/training_data.h"
#include "models/captioner.h"

namespace crosscap {

/// Ours: a stand-in for the text tower of a joint space, which is far too slow to read every sampled
/// sentence. A sentence is the sum of its words' vectors, and those are fitted to the tower's sentence
/// vectors.
class JointWords : public Module {
public:
    JointWords(const Initializer& init, const ModelShape& shape);

    /// By ridge regression on the target's store.
    void fit(const UnpairedSet& target);

    /// Each [rows, joint width], of length 1 after the target's mean of its kind is taken off.
    Tensor pictures(const ImageBatch& images) const;
    Tensor sentences(const Tensor& sentences) const;

private:
    Tensor words_;
    Tensor meanPicture_;
};

} // namespace crosscap
