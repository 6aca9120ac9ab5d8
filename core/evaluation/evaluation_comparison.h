#pragma once

#include "evaluation/evaluation.h"

#include <vector>

namespace crosscap {

struct Comparison {
    std::size_t images = 0; ///< those that every run has
    Scores first;           ///< on those images, the mean over the seeds
    Scores second;
    Differences differences;
    bool coversSeeds = false; ///< else the test covers the choice of images only
    std::vector<std::string> notes;
};

/// Throws InputError if they are of different domains or modes.
void checkComparable(const Evaluation& first, const Evaluation& other);

/// The paired test between two methods, each given by an evaluation for each of its seeds.
/// Where their images differ, all are scored again on those they share, so that CIDEr-D weighs words alike.
/// Throws InputError if they are of different domains or modes, or share no image.
Comparison compareEvaluations(const std::vector<const Evaluation*>& first,
                              const std::vector<const Evaluation*>& second, const Job& job);

/// Scored again, with its controls, on those of its images whose ids are among the sorted `ids`.
Evaluation restrictedTo(Evaluation evaluation, const std::vector<std::string>& ids, const Job& job);

} // namespace crosscap
