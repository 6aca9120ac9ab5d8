#pragma once

#include "sweeps/sweep.h"

// Why the last attempt at one of a sweep's runs failed.
namespace crosscap {

void recordFailure(const Sweep& sweep, const std::string& run, const std::string& message);
void forgetFailure(const Sweep& sweep, const std::string& run);
std::optional<std::string> readFailure(const Sweep& sweep, const std::string& run);

/// How the messages begin of an attempt that was ended from outside, or that crashed.
inline constexpr const char* slurmJobEnd = "its Slurm job";
inline constexpr const char* processEnd = "its process ended";

inline bool tellsOfKill(const std::string& failure) {
    return failure.starts_with(slurmJobEnd) || failure.starts_with(processEnd);
}

} // namespace crosscap
