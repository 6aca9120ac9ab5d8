#pragma once

#include "sweeps/report.h"

namespace crosscap {

inline constexpr const char* testNote = "The interval (95%), the lead over the baseline and its p are of "
                                        "CIDEr-D, from a bootstrap over images and seeds.";
inline constexpr const char* oneSeedNote =
    "Where a row or its baseline has one seed, the test covers the choice of images only.";
inline constexpr const char* controlsNote =
    "Shuffled and Constant are the CIDEr-D of image-blind controls: the same captions on other images, and "
    "the best single training sentence of the target.";

/// How to read its rows, which were scored on `images`.
std::vector<std::string> notesOnRows(const Report& report, const std::string& images);

} // namespace crosscap
