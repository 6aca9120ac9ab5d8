#pragma once

#include <QThreadPool>

#include <functional>

namespace crosscap {

/// Runs `work` on a thread of `pool`, and then `afterwards` on the GUI thread if `owner` still exists.
/// Everything that leaves the GUI thread goes through here. Panels use Task, which adds progress and errors.
void runInBackground(QThreadPool& pool, std::function<void()> work, QObject& owner,
                     std::function<void()> afterwards);

/// Blocks until `pool` is idle.
void waitUntilIdle(QThreadPool& pool);

} // namespace crosscap
