#pragma once

#include "support/files.h"
#include "support/job.h"

#include <string>
#include <vector>

namespace crosscap {

/// One fact about this installation.
struct Finding {
    std::string key;
    std::string value;
    std::string advice; ///< what to do about something that is missing; else empty
};

/// Versions, devices, caches and what is missing, with the domains of the workspace in `folder` if there is
/// one. It uses no network.
std::vector<Finding> diagnose(const fs::path& folder, const Job& job);

} // namespace crosscap
