#pragma once

#include "analysis/failures/word_faults.h"

namespace crosscap {

struct Attainable {
    std::vector<double> ofImages; ///< the CIDEr-D of each one's best reference
    LossParts loss;
};

/// Each image's best reference is spoilt in two steps: it loses the words that the model cannot say, and then
/// the claims that the caption does not make. What remains down to the caption's score is length and
/// phrasing.
Attainable measureLoss(const Evaluation& evaluation, const std::vector<CaptionReading>& readings,
                       const std::vector<double>& scores, const Job& job);

/// Each image's own score.
std::vector<double> scoresOfImages(const ScoreSheet& sheet, const std::string& key);

} // namespace crosscap
