#pragma once

#include "review/caption_list.h"
#include "review/review_file.h"

namespace crosscap {

struct FineTuning {
    std::string domain;
    std::size_t pictures = 0;
    std::string run; ///< a free name
    Settings chosen; ///< as train() takes them
};

/// Makes a new domain of the captions that a person edited or accepted, and gives the experiment that
/// fine-tunes on it: the review's first column if that is a run with a model, and else the pretrained `vlm`.
/// Throws InputError if too few are reviewed. If it throws, it has made nothing.
FineTuning prepareFineTuning(const Workspace& workspace, const std::string& review, const CaptionList& list,
                             const Job& job);

/// For when training with `chosen` has failed. If its target is such a domain, and no run rests on that, it
/// is removed, and the answer is true. The review keeps the corrections.
bool discardFineTuning(const Workspace& workspace, const Settings& chosen);

} // namespace crosscap
