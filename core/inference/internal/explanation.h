#pragma once

#include "inference/caption_source.h"
#include "training/internal/checkpoint.h"

namespace crosscap {

/// Each word with the product of its tokens' probabilities.
GeneratedCaption captionOf(const Decoded& decoded, const Network& network, std::int64_t maxWords);

/// As CaptionSource::judge and CaptionSource::explain, for a batch of one image.
CriticOpinion askCritics(const Network& network, const ImageBatch& batch, const std::string& sentence);
std::vector<WordInsight> explainWords(const Network& network, const ImageBatch& image,
                                      const std::string& caption);

} // namespace crosscap
