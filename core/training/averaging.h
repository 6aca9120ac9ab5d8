#pragma once

#include "runs/run.h"
#include "support/job.h"

namespace crosscap {

/// Makes a run whose weights are the mean of the selected ones of `runs` (DiWA, Ramé et al. 2022). It has
/// seen all that any of them has. Throws InputError for runs whose weights do not correspond.
Run averageRuns(const Workspace& workspace, const std::vector<std::string>& runs, const std::string& name,
                const Job& job);

} // namespace crosscap
