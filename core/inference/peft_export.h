#pragma once

#include "runs/run.h"
#include "support/job.h"

namespace crosscap {

enum class ExportForm {
    Adapter, ///< as PEFT loads it
    Merged,  ///< a whole model's folder
};

/// Writes the LoRA of a `vlm` run into `folder`, with its prompt, and returns the files. Throws InputError
/// for a run that LoRA cannot hold whole, and if one of the files exists.
std::vector<fs::path> exportAdapter(const Workspace& workspace, const Run& run,
                                    std::optional<std::int64_t> step, const fs::path& folder, const Job& job,
                                    ExportForm form = ExportForm::Adapter);

} // namespace crosscap
