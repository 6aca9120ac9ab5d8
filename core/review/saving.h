#pragma once

#include "review/caption_files.h"
#include "support/job.h"

namespace crosscap {

/// Where captions go.
struct SaveChoice {
    fs::path file; ///< empty for none
    bool beside = false;
    bool overwrite = false;
};

/// Saves the captions at these places in `list`, but none that is rejected. Beside a picture go all its
/// captions, if any is chosen. Throws InputError if the file exists and is not to be overwritten.
SaveReport saveCaptions(const CaptionList& list, const std::vector<std::size_t>& chosen,
                        const SaveChoice& choice, const Job& job);

} // namespace crosscap
