#pragma once

#include "support/files.h"

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace crosscap::test {

/// Gives `bytes` to a parser, by way of a file in the empty folder `scratch` if it needs one. Any bytes must
/// end in a result or an InputError; a result that contradicts itself is a std::logic_error.
using Parser = std::function<void(std::string_view bytes, const fs::path& scratch)>;

/// By the name of their folder in tests/fuzz/inputs.
const std::map<std::string, Parser>& parsers();

} // namespace crosscap::test
