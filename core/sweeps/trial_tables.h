#pragma once

#include "sweeps/trials.h"

namespace crosscap {

/// As reportCells, with a row for each trial.
std::vector<std::vector<std::string>> trialCells(const TuningResult& tuning);

/// As csvReport.
std::string trialCsv(const TuningResult& tuning);

/// How to read the table, and the flags that give its best settings.
std::vector<std::string> tuningNotes(const TuningResult& tuning);

} // namespace crosscap
