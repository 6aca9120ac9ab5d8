#pragma once

#include "support/job.h"
#include "tensors/compute_options.h"

namespace crosscap {

/// A published model that `vlm.model` can name. Any other of its family works too.
struct KnownModel {
    std::string name;
    std::string family;
    std::string licence;
    std::int64_t weights = 0;
    std::int64_t bytes = 0; ///< of its download
    bool cached = false;
    // Estimates, for this machine.
    std::int64_t memory = 0; ///< to caption, in bytes
    bool fits = true;
    double seconds = 0; ///< for one picture's short caption, among many
};

/// It times a matrix product on the device, and asks no hub.
std::vector<KnownModel> knownModels(const ComputeOptions& options);

} // namespace crosscap
