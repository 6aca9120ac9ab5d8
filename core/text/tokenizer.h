#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

using Tokens = std::vector<std::string>;

/// Whether text without spaces is split into words (text/segmenter.h). Runs of release 0.1 did not.
enum class Segmenting { Off, On };

/// As coco-caption tokenizes: Penn Treebank rules, lower case, punctuation dropped. Line breaks count as
/// spaces, and bytes that are not UTF-8 as separators. A token may hold U+00A0 ("1 1/2"). Safe on any thread.
Tokens tokenize(std::string_view caption);
Tokens tokenizeWith(std::string_view caption, Segmenting segmenting);

/// The bytes of a caption that a token came from.
struct TokenSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const TokenSpan&) const = default;
};

/// One span for each token of `tokenize(caption)`, in order and without overlap.
std::vector<TokenSpan> tokenSpans(std::string_view caption);

} // namespace crosscap
