#pragma once

#include "support/error.h"
#include "support/lists.h"

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace crosscap {

struct Progress {
    std::string task;
    std::int64_t done = 0;
    std::int64_t total = 0; ///< 0 when unknown
};

/// What long work is handed: where to report, and whether to stop. `Job{}` is silent and never stops.
struct Job {
    std::stop_token stop;
    std::function<void(const Progress&)> sink; ///< may be called from any thread, and often

    void throwIfStopped() const {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
    }

    /// Reports without stopping, for work that must save its state first.
    void report(std::string_view task, std::int64_t done, std::int64_t total) const {
        if (sink) {
            sink({std::string(task), done, total});
        }
    }

    /// Reports, then throws Cancelled if asked to stop.
    void advance(std::string_view task, std::int64_t done, std::int64_t total) const {
        report(task, done, total);
        throwIfStopped();
    }
};

} // namespace crosscap
