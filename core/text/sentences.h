#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

/// The byte after each sentence, the last of which needs no full stop. That of "St." or "3.5" ends none.
std::vector<std::size_t> sentenceEnds(std::string_view text);

/// The whole text, in as few halvings as make each part one that `fits`. It is cut between sentences where it
/// can be, else between words.
std::vector<std::string> passagesOf(std::string_view text, const std::function<bool(std::string_view)>& fits);

/// As a person counts them: "man's" is one. A script without spaces is segmented.
std::size_t wordCount(std::string_view text);

/// The share of the longer text's words that must be added, dropped or replaced to get the other, from 0
/// to 1. Case and punctuation do not count.
double changedShare(std::string_view from, std::string_view to);

} // namespace crosscap
