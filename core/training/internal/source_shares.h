#pragma once

#include "methods/training_data.h"

#include <map>

// How much of its adapter a captioner keeps for a picture, chosen from the sources alone. With its whole
// adapter it begins a caption in the style of one source, and the picture gets that source's share. The
// features of the picture would tell less: birds look like everyday scenes, but are described as flowers are.
namespace crosscap {

/// So many words of a caption show its style.
inline constexpr std::int64_t openingWords = 4;

struct SourceShare {
    std::string source;
    double share = 1;
    std::map<std::string, float> bigrams; ///< the commonest of its captions, with their frequencies
};

/// The tuned and the untrained model weigh as much as they score on the source's validation pictures. Where
/// both do well the share is a half, and where only tuning gives the source's style it is nearly 1.
SourceShare sourceShare(const PairedSet& source, double tunedScore, double untrainedScore);

/// That of the source which its bigrams point to, and the least if they point to none. If every source is
/// narrow and half of the bigrams are new, it is a half. There is a source.
double shareOfOpening(const std::vector<SourceShare>& sources, std::string_view opening);

/// For where one share must serve all pictures.
double meanShare(const std::vector<SourceShare>& sources);

} // namespace crosscap
