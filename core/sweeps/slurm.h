#pragma once

#include "sweeps/sweep.h"

namespace crosscap {

/// Submits what is missing as job arrays, unless the sweep's last ones are still queued. Returns their ids,
/// separated by commas; empty if nothing is missing. Throws InputError with sbatch's reason.
std::string submitToSlurm(const Workspace& workspace, const Sweep& sweep, const fs::path& program,
                          const Job& job);

/// Whether a job of the sweep waits or runs. True also while the controller does not answer. On finding that
/// all have ended, it records as failures those that Slurm ended, such as for time or memory.
bool isQueuedOnSlurm(const Sweep& sweep);

/// The runs save, and can be resumed. False if no job of the sweep was queued.
bool cancelOnSlurm(const Sweep& sweep);

} // namespace crosscap
