#pragma once

#include "sweeps/report.h"

namespace crosscap {

/// All stored scores of the workspace's runs, with a row for those that differ only in their seed. It scores
/// nothing, and leaves out what is out of date and the trials of tunings. Rows on other images get a scope.
Report reportRuns(const Workspace& workspace, const Job& job);

/// Changes when the run is scored. Reads no data, so it can be asked often.
std::string scoresStamp(const Workspace& workspace, const std::string& run);

} // namespace crosscap
