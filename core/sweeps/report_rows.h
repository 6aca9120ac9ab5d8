#pragma once

#include "sweeps/report.h"

// What the table of a sweep and that of all runs share.
namespace crosscap {

std::string labelOf(const SweepRow& row, const std::vector<SweepRow>& all);

/// Only then do a table's cells and notes name the groups.
bool anySawTarget(const Report& report);

/// Gives each row its scores, and its test against its group's baseline. It arranges them as `stored` says,
/// with each group's rows together.
void scoreRows(Report& report, const Workspace& workspace, const TableLayout& stored,
               const std::function<std::vector<Evaluation>(std::size_t row)>& seedsOf, const Job& job);

std::vector<TargetAverage> targetAverages(const std::vector<ReportRow>& rows);

} // namespace crosscap
