#pragma once

#include "cli/command.h"
#include "review/saving.h"

// What `caption` and `review` share.
namespace crosscap::cli {

void addSaveArguments(std::vector<Argument>& arguments, SaveChoice& choice);

/// Logs each once, and lists them under "warnings".
void addWarnings(Output& output, const std::vector<std::string>& warnings);

/// Adds to `list` an object for each rule that the caption breaks.
void addBreaches(Json& list, const std::string& image, const std::string& caption, const StyleRules& style);

} // namespace crosscap::cli
