#pragma once

#include <string>
#include <string_view>

namespace crosscap {

/// Without white space at its ends, and with one space for each run of it that holds a line break.
std::string onOneLine(std::string_view text);

} // namespace crosscap
