#pragma once

#include "support/files.h"
#include "support/settings.h"

#include <string>

namespace crosscap {

/// The command line that trains the same run as train(workspace, name, chosen).
std::string trainCommand(const fs::path& workspaceFolder, const std::string& name, const Settings& chosen);

} // namespace crosscap
