#pragma once

#include "text/tokenizer.h"

namespace crosscap {

/// The scorer's tokens as a person writes them: "the man's dog (black)". Apart from scripts without spaces,
/// tokenize() gives the same tokens again, so no score changes.
std::string writtenText(const Tokens& tokens);

} // namespace crosscap
