#pragma once

#include "text/subwords/subwords.h"

namespace crosscap {

/// CLIP's byte-level BPE. `vocabulary` is tokenizer.json, or else vocab.json with `merges` as merges.txt.
Subwords readClipBytePairs(const fs::path& vocabulary, const fs::path& merges = {});

} // namespace crosscap
