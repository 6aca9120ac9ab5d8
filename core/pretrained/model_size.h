#pragma once

#include "hub/model_files.h"
#include "tensors/compute.h"

namespace crosscap::pretrained {

/// An estimate of the bytes in which a model of so many weights captions.
std::int64_t memoryToCaption(std::int64_t weights, const Compute& compute);

/// The bytes that the device has.
std::int64_t memoryOf(const Compute& compute);

/// Throws InputError if the model needs more than that. It downloads no weights.
void checkFits(hub::ModelFiles files, const Compute& compute);

} // namespace crosscap::pretrained
