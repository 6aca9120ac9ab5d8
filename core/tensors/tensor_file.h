#pragma once

#include "arrays/safetensors.h"
#include "support/files.h"
#include "tensors/compute.h"

#include <map>
#include <string>

namespace crosscap {

using NamedTensors = std::map<std::string, Tensor>;

struct TensorFile {
    NamedTensors tensors;
    std::map<std::string, std::string> metadata;
};

/// A copy on the CPU.
Tensor tensorOf(const ArrayView& array);

/// The array itself, which must not be written to, or a copy if it is not aligned. `release` is called once
/// it is no longer needed.
Tensor viewOf(const ArrayView& array, const std::function<void()>& release);

/// A safetensors file, copied into CPU tensors. Throws InputError if it is damaged.
TensorFile readTensorFile(const fs::path& file);

void writeTensorFile(const fs::path& file, const TensorFile& content);

} // namespace crosscap
