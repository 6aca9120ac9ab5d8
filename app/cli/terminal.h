#pragma once

#include "support/job.h"
#include "support/json.h"

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap::cli {

/// Sends the log to stderr, and returns a job that shows its progress there and stops on SIGINT or SIGTERM.
/// A second signal ends the process at once. Call it before any thread starts.
Job attachTerminal(bool quiet);

/// False unless a person at a terminal says yes.
bool askYesOrNo(const std::string& question, const Job& job);

/// Removes the progress line, so that other text can follow.
void clearProgress();

/// Control characters other than line feed and tab, and those that turn the direction of text, become spaces.
/// So users' text cannot drive the terminal.
std::string printable(std::string_view text);
/// One line, in which those are escaped.
std::string printableJson(const Json& value);

/// Rows as left-aligned columns.
std::string textTable(const std::vector<std::vector<std::string>>& rows);

/// False if it could not be written. It never throws: a full disk under the log must not end the work.
bool writeTo(std::FILE* stream, std::string_view text);

} // namespace crosscap::cli
