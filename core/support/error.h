#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>

namespace crosscap {

/// The user's input is at fault, and the message says how. The command line exits with status 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    InputError(const std::filesystem::path& file, const std::string& cause)
        : std::runtime_error(file.string() + ": " + cause) {}
    InputError(const std::filesystem::path& file, std::size_t line, const std::string& cause)
        : std::runtime_error(file.string() + ", line " + std::to_string(line) + ": " + cause) {}
};

/// Unwinds a job that was asked to stop.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// What to tell the user: its message without LibTorch's stack trace, and advice if memory ran out.
std::string failureText(const std::exception& error);

/// For work that the caller can do without: an InputError becomes a warning, or a line of the debugging log.
void warnOfInputError(const std::function<void()>& work);
void ignoreInputError(const std::function<void()>& work);

} // namespace crosscap
