#pragma once

#include "tensors/compute_options.h"

#include <torch/types.h>

namespace crosscap {

using torch::Tensor;

/// Where tensors live, and the type of activations and matrix products. Weights stay fp32.
struct Compute {
    torch::Device device = torch::kCPU;
    torch::ScalarType type = torch::kFloat32;
    bool int8 = false;           ///< whether frozen weights are multiplied as Int8Matrix does it
    bool borrowsWeights = false; ///< frozen ones stay in their files: slow, but it takes next to no memory

    /// For messages and checkpoints, such as "fp32" or "int8 and bf16".
    std::string precisionName() const;
};

/// Throws InputError for a device that this machine or this LibTorch lacks.
Compute resolveCompute(const ComputeOptions& options);

} // namespace crosscap
