#pragma once

#include "support/json.h"

#include <cstdint>
#include <functional>

// A run's *.jsonl files: one object a line, each with "format_version" and "step", in order of step.
namespace crosscap {

void appendToStepLog(const fs::path& file, std::int64_t step, Json line);

/// Hands `take` each whole line after byte `offset`, and returns the offset after the last. A missing file
/// has no lines. Throws InputError for a damaged line, or if `take` misses a key in it.
std::uintmax_t readStepLog(const fs::path& file, std::uintmax_t offset,
                           const std::function<void(const Json&)>& take);

/// Drops the lines after `step`, and what a killed writer left of one.
void cutStepLog(const fs::path& file, std::int64_t step);

} // namespace crosscap
