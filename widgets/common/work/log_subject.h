#pragma once

#include <string>
#include <utility>

namespace crosscap {

/// While it lives, the log pane puts this name before what its thread logs.
class LogSubject {
public:
    explicit LogSubject(std::string name) : outer_(std::exchange(ofThread(), std::move(name))) {}
    LogSubject(const LogSubject&) = delete;
    LogSubject& operator=(const LogSubject&) = delete;
    ~LogSubject() { ofThread() = std::move(outer_); }

    /// Empty for none.
    static const std::string& current() { return ofThread(); }

private:
    static std::string& ofThread() {
        thread_local std::string name;
        return name;
    }

    std::string outer_;
};

} // namespace crosscap
