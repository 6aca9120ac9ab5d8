#pragma once

#include "inference/trained_captioner.h"
#include "training/internal/checkpoint.h"

namespace crosscap {

/// Each word with the product of its tokens' probabilities.
GeneratedCaption captionOf(const Decoded& decoded, const Network& network, std::int64_t maxWords);

/// As TrainedCaptioner::explain, for a batch of one image.
std::vector<WordInsight> explainWords(const Network& network, const ImageBatch& image,
                                      const std::string& caption);

} // namespace crosscap
