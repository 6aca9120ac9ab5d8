#pragma once

#include <string_view>
#include <vector>

namespace crosscap {

/// Whether `text` is mostly in a script without spaces, such as Chinese, Japanese or Thai, and has not been
/// split into words already.
bool needsSegmenting(std::string_view text);

/// Its words by ICU's dictionaries. They point into `text`, and cover all of it.
std::vector<std::string_view> segmentWords(std::string_view text);

/// For whoever reads scores of such text.
inline constexpr const char* segmentingNote =
    "Captions without spaces were segmented into words by ICU. Scores depend on the segmenter, so compare "
    "them only with others of Crosscap.";

} // namespace crosscap
