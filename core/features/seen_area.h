#pragma once

#include "support/files.h"
#include "support/job.h"
#include "support/settings.h"

#include <optional>

namespace crosscap {

/// Where the grid of regions lies on a picture: on the central square whose side is this share of the
/// picture's short side. Nothing if the encoder sees all of it, squeezed. Reads no weights.
std::optional<double> centralShareSeen(const Settings& settings, const fs::path& workspaceFolder,
                                       const Job& job);

} // namespace crosscap
