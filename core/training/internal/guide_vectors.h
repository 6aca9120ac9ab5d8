#pragma once

#include "methods/training_data.h"

// The vectors of a PairedSet that only some methods ask for.
namespace crosscap {

struct GuideInputs {
    std::shared_ptr<const Domain> domain;
    EncoderOptions encoders;
    fs::path cacheFolder;
    Job job;
};

decltype(PairedSet::sentenceVectors) lazySentenceVectors(GuideInputs inputs);

/// Each of `items` has a caption.
decltype(PairedSet::jointVectors) lazyJointVectors(GuideInputs inputs, std::vector<std::size_t> items);

} // namespace crosscap
