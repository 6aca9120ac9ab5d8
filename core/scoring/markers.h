#pragma once

#include "scoring/coco_files.h"

namespace crosscap {

/// Takes out the start, end and padding tokens that a decoder left in its captions, such as "<end>", "</s>"
/// and "[SEP]": scored as words, they would lower every score. Says so in `warnings`.
void removeMarkers(std::vector<CaptionRecord>& results, std::vector<std::string>& warnings);

} // namespace crosscap
