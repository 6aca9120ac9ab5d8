#pragma once

#include "runs/run.h"
#include "workspace/data_survey.h"

namespace crosscap {

/// The images that a new run may use.
struct GuardedSplits {
    RunSplits splits;
    std::map<std::string, std::size_t> leftOut; ///< how many, by domain
    std::vector<std::string> warnings;
};

/// Splits the domains of resolved `settings`, and leaves out what the leak audit finds: the sources' copies
/// of the target's pictures, and training pictures that are also validation or test pictures. Throws
/// InputError if that leaves too little to train on.
GuardedSplits guardSplits(DataSurvey& survey, const Settings& settings);

} // namespace crosscap
