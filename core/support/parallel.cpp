#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace crosscap {

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    const std::size_t threads = std::min<std::size_t>(availableThreads(), count);
    // Small chunks even out uneven work; single indices would contend for the counter.
    const std::size_t chunk = std::max<std::size_t>(1, count / (64 * std::max<std::size_t>(threads, 1)));
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
    const auto work = [&] {
        try {
            for (std::size_t first = next.fetch_add(chunk); first < count; first = next.fetch_add(chunk)) {
                for (std::size_t index = first; index < std::min(first + chunk, count) && !failed; ++index) {
                    body(index);
                }
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    };
    {
        std::vector<std::jthread> workers;
        for (std::size_t worker = 1; worker < threads; ++worker) {
            workers.emplace_back(work);
        }
        work();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace crosscap
