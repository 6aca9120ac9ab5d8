#pragma once

#include "analysis/failures/word_faults.h"

// These add to a report's kinds, which are scored later.
namespace crosscap {

/// By class, by the data's other columns, and by the length of the references or else of the captions.
void addKindsFromData(FailureReport& report, const Workspace& workspace,
                      const std::vector<CaptionReading>& readings, const Job& job);

/// By cluster, and by the distance from the run's sources. Pictures or a model that cannot be had give a
/// note.
void addKindsFromPictures(FailureReport& report, const Workspace& workspace,
                          const std::vector<CaptionReading>& readings, MayDownload mayDownload,
                          const Job& job);

} // namespace crosscap
