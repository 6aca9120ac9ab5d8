#pragma once

#include "support/files.h"

#include <vector>

// What a text file beside a picture means, for a data set, for Review and for saving alike.
namespace crosscap {

inline constexpr std::uintmax_t largestSidecar = 1U << 20U;

/// Whether it ends in .txt or .caption, in any case.
bool isSidecarName(std::string_view path);

/// How the text files of one folder's pictures are read.
struct SidecarStyle {
    bool txtHoldsTags = false; ///< some picture has both, so the .caption files are the captions
    bool wholeFile = false;    ///< they are Markdown, so each is one caption
};

/// Takes those that hold tags out of `files`, which are sorted.
SidecarStyle chooseSidecars(std::vector<std::string>& files, const std::string& encoding);

/// None for a blank file.
std::vector<std::string> captionsInSidecar(std::string_view text, bool wholeFile);

} // namespace crosscap
