#pragma once

#include "review/caption_list.h"
#include "workspace/workspace.h"

namespace crosscap {

enum class ReviewOrder {
    Name,
    Unsure,   ///< by the model's confidence
    Mismatch, ///< by the cosine of picture and caption in the joint space
    Varied,   ///< each next picture is the one least like all before it
    Typical,  ///< each next picture stands for the most that none before it stands for
};

/// As the command line has them, in that order.
inline const std::vector<std::string> reviewOrderNames{"name", "unsure", "mismatch", "varied", "typical"};

struct Ranking {
    std::vector<std::size_t> places; ///< in the list, those to look at first in front
    std::vector<std::optional<float>>
        measures; ///< by place: the confidence or the cosine; those without come last
};

/// Throws InputError if no caption has what the order needs.
Ranking rankCaptions(const Workspace& workspace, const CaptionList& list, ReviewOrder order, const Job& job);

} // namespace crosscap
