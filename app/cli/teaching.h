#pragma once

#include "cli/command.h"
#include "review/teaching/lesson.h"

namespace crosscap::cli {

/// Compares the learners, trains the best if it beats the present writer, and makes it the review's first
/// column. With `onlyPlans` it says what that would learn from.
Output teach(const Workspace& workspace, Review& review, const LessonChoice& choice, bool onlyPlans,
             const Job& job);

} // namespace crosscap::cli
