#pragma once

#include "review/caption_list.h"
#include "review/save_report.h"
#include "review/saved_rows.h"

// From a list of captions to the rows of a file.
namespace crosscap {

/// Throws InputError unless `file` has the extension of a format, and can be written.
void checkCaptionFileName(const fs::path& file);

/// The folder from which such a file names its pictures.
fs::path folderOfFile(const fs::path& file);

/// What such a file calls a picture: its path from `folder`, or its name if it has no file.
std::string nameFrom(const fs::path& folder, const Item& item);

/// The two parts of SavedRow::digest. By them, a later job knows a picture under a new name, a replaced
/// picture, and a text that a person edited.
std::string pictureDigest(std::string_view content);
std::string textDigest(std::string_view text);

/// Without the empty captions, and those that it adds to the warnings of `report`.
std::vector<SavedRow> rowsOf(const CaptionList& list, const fs::path& folder, SaveReport& report);

/// Notes why Hugging Face's `datasets` would not load these rows from `file`, if it is meant for that.
void noteIfUnloadable(const fs::path& file, const std::vector<SavedRow>& rows, SaveReport& report);

/// Replaces `file`. Pictures are named from `folder`, by default the file's.
SaveReport writeCaptionFile(const fs::path& file, const CaptionList& list, const fs::path& folder = {});

} // namespace crosscap
