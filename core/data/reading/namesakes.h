#pragma once

#include "data/domain.h"

namespace crosscap {

/// Chooses among picture files that one name fits, where there is a reason to. `files` is not empty.
void narrowDown(std::vector<std::string>& files, std::optional<Split> split);

} // namespace crosscap
