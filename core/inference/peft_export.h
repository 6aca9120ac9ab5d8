#pragma once

#include "runs/run.h"
#include "support/job.h"

namespace crosscap {

/// Writes the LoRA of a `vlm` run into `folder` as an adapter that PEFT loads, with its prompt, and returns
/// the files. Throws InputError for a run that an adapter cannot hold whole, and if one of the files exists.
std::vector<fs::path> exportAdapter(const Workspace& workspace, const Run& run,
                                    std::optional<std::int64_t> step, const fs::path& folder, const Job& job);

} // namespace crosscap
