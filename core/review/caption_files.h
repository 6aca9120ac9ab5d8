#pragma once

#include "review/caption_list.h"

#include <set>

// Files of many captions: CSV, JSON Lines as Hugging Face reads them, and COCO.
namespace crosscap {

struct SaveReport {
    std::size_t captions = 0; ///< that were saved
    std::size_t kept = 0;     ///< files that hold other text, and were left alone
    std::vector<std::string> warnings;
};

/// Throws InputError unless `file` has the extension of one of these formats, and can be written.
void checkCaptionFileName(const fs::path& file);

/// What such a file calls a picture: its path from `folder`, or its name if it has no file.
std::string nameFrom(const fs::path& folder, const Item& item);

/// Replaces `file`. Empty captions are left out. Pictures are named from `folder`, by default the file's.
SaveReport writeCaptionFile(const fs::path& file, const CaptionList& list, const fs::path& folder = {});

/// What a file that Crosscap saved has.
struct SavedCaptions {
    std::set<std::string> pictures; ///< as nameFrom gives them
    std::set<std::string> writers;  ///< of the captions that no person has reviewed
};

/// Throws InputError for any other file.
SavedCaptions readSavedCaptions(const fs::path& file);

/// Adds to a file that Crosscap saved, and changes nothing that it holds.
SaveReport addToCaptionFile(const fs::path& file, const CaptionList& list);

} // namespace crosscap
