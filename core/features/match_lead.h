#pragma once

#include "tensors/compute.h"

#include <optional>
#include <string>

// Whether a joint space can match some pictures and sentences, judged without any pair.
namespace crosscap {

/// Below this lead, a picture's own choice of sentences is little better than one sentence for all.
inline constexpr double leastSoundLead = 2;

/// How much nearer a picture is, on average, to its nearest hundredth of the sentences than to the one
/// sentence that is nearest to all pictures. It is in hundredths of a cosine, which are about the logits of
/// SigLIP and CLIP. Nothing if there are too few of either kind to tell.
std::optional<double> matchLead(const Tensor& pictures, const Tensor& sentences);

/// What that lead means for a run that adapts to `target`, in plain words.
std::string describeMatchLead(double lead, const std::string& target);

} // namespace crosscap
