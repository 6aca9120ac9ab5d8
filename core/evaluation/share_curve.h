#pragma once

#include "evaluation/evaluation.h"

namespace crosscap {

/// Whether the run has tuned a pretrained captioner, of which it can keep a share.
bool hasAdapter(const Run& run);

/// Scores the run at shares from 0 to 1, on its sources' validation pictures and its target's test pictures.
/// The scores are stored as any others, and those that are there already are kept.
void scoreShares(DataSurvey& survey, const Run& run);

} // namespace crosscap
