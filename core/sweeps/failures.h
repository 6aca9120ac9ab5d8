#pragma once

#include "sweeps/sweep.h"

// Why the last attempt at one of a sweep's runs failed.
namespace crosscap {

void recordFailure(const Sweep& sweep, const std::string& run, const std::string& message);
std::optional<std::string> readFailure(const Sweep& sweep, const std::string& run);
void forgetFailure(const Sweep& sweep, const std::string& run);

} // namespace crosscap
