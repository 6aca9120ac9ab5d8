#pragma once

#include "data/domain.h"

// A prompt for a user's own pictures may have {name}, {folder} and {tags}.
namespace crosscap {

bool hasVariables(std::string_view prompt);

/// With the picture's file name without its extension, its folder's name, and the text of the .tags or else
/// the .txt file beside it. What is filled in stays text, even if it looks like a variable.
std::string filledPrompt(std::string_view prompt, const Item& item);

} // namespace crosscap
