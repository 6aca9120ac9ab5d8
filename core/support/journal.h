#pragma once

#include "support/json.h"

#include <functional>

// A file of JSON objects, one a line, that only grows. What was added survives a kill.
namespace crosscap {

/// Hands over each object in turn, and returns how many lines it or `take` found damaged. An absent file has
/// none.
std::size_t readJournal(const fs::path& file, const std::function<void(const Json&)>& take);

/// `lines` ends in a line feed. A last line that a crash cut short does not spoil them.
void appendToJournal(const fs::path& file, const std::string& lines);

} // namespace crosscap
