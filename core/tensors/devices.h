#pragma once

#include <cstdint>

namespace crosscap {

/// Those that this build can use; 0 without CUDA.
int gpuCount();

/// Whether the GPU of that index multiplies bf16 matrices itself, as those since Ampere do. A T4 or V100 only
/// emulates that, slower than fp32.
bool gpuHasBf16(int index);

/// In bytes; 0 if the driver does not say.
std::int64_t gpuMemory(int index);

/// Whether the processor multiplies bf16 matrices itself.
bool processorHasBf16();

/// Whether it multiplies int8 matrices faster than fp32 ones.
bool processorHasInt8();

} // namespace crosscap
