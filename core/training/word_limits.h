#pragma once

#include "workspace/data_survey.h"

namespace crosscap {

/// Resolved `settings`, with each limit on caption length that is 0 taken from the training captions.
Settings withWordLimits(DataSurvey& survey, Settings settings);

} // namespace crosscap
