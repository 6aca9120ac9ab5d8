#pragma once

#include <exception>
#include <string>

namespace crosscap {

/// What to tell the user: its message without LibTorch's stack trace, and advice if memory ran out.
std::string failureText(const std::exception& error);

} // namespace crosscap
