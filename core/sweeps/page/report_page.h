#pragma once

#include "sweeps/report_tables.h"

namespace crosscap {

/// One self-contained page: the table, the gap between its domains, the curves, and for each target the
/// failures of its best row and some captions. It downloads nothing, and a part that cannot be made says why.
std::string htmlReport(const Workspace& workspace, const Report& report, const TableChoice& choice,
                       const Job& job);

} // namespace crosscap
