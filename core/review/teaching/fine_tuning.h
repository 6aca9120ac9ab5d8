#pragma once

#include "review/teaching/learners.h"

namespace crosscap {

struct FineTuning {
    std::string domain; ///< of the corrections alone
    std::string run;    ///< a free name
    Settings chosen;    ///< as train() takes them
};

/// Makes a new domain of the lesson's corrections, and returns its name. Earlier runs keep those that they
/// trained on.
std::string addCorrectionsDomain(const Workspace& workspace, const Lesson& lesson, const Job& job);

/// Makes that, and one with spread captions if the learner needs it, and gives the experiment that trains the
/// learner on all corrections. If it throws, it has made nothing.
FineTuning prepareFineTuning(const Workspace& workspace, const Lesson& lesson, const Learner& learner,
                             const Job& job);

/// For when training with `chosen` has failed. If its target is such a domain, and no run rests on that, it
/// is removed, and the answer is true. The review keeps the corrections.
bool discardFineTuning(const Workspace& workspace, const Settings& chosen);

/// The name of a run that stands for the lesson's present writer. One is made for the pretrained model.
std::string presentRun(const Workspace& workspace, const Lesson& lesson, const Job& job);

} // namespace crosscap
