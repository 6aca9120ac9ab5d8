#pragma once

#include "scoring/bootstrap.h"
#include "scoring/scorer.h"

#include <optional>
#include <string>
#include <vector>

namespace crosscap {

/// Captions that cannot depend on the image. A captioner that does not beat them has shown nothing.
struct Control {
    Scores scores;
    Differences lead; ///< of the real captions over these
};

struct Controls {
    /// The same captions, each on another image. Small sets are shuffled several times, and pooled.
    std::optional<Control> shuffled;
    /// For every image, the one training sentence that scores the highest CIDEr-D on them.
    std::optional<Control> constant;
    std::string constantCaption;
};

/// For each shuffle of at least two images, the image whose caption each one gets.
std::vector<std::vector<std::size_t>> controlShuffles(std::size_t images);

Control controlOf(const ScoreSheet& real, const ScoreSheet& blind, const Job& job);

/// `sheet` is `scorer.score(captions)`. One image cannot be shuffled, and no sentences give no constant.
Controls measureControls(const CaptionScorer& scorer, const std::vector<Tokens>& captions,
                         const ScoreSheet& sheet, const std::vector<Tokens>& trainingSentences,
                         const Job& job = {});

/// A plain sentence for each control that the captions do not beat, or beat by no more than chance.
std::vector<std::string> controlFlags(const Scores& scores, const Controls& controls);

} // namespace crosscap
