#pragma once

#include "methods/training_data.h"

// How much of its adapter a captioner keeps for a picture, chosen from the sources alone.
namespace crosscap {

struct SourceShare {
    std::string source;
    double share = 1;
    std::vector<float> centre; ///< the mean of its pictures' pooled features
};

/// The tuned and the untrained model weigh as much as they score on the source's validation pictures. Where
/// both do well the share is a half, and where only tuning gives the source's style it is nearly 1.
SourceShare sourceShare(const ImageSet& validation, double tunedScore, double untrainedScore);

/// That of the source with the nearest centre. There is at least one.
double shareOfPicture(const std::vector<SourceShare>& sources, std::span<const float> pooled);

/// For where one share must serve all pictures.
double meanShare(const std::vector<SourceShare>& sources);

} // namespace crosscap
