#pragma once

#include "support/json.h"

// The three formats of a file of many captions: CSV, JSON Lines and COCO.
namespace crosscap {

struct SavedRow {
    std::string name; ///< the picture's path from the file's folder
    std::string text;
    std::string origin;
    std::string writer;
    std::string split;
    std::string digest;                  ///< of the picture and the text, as they were saved
    std::optional<std::int64_t> imageId; ///< COCO's; it gets one if it has none
    Json record = Json::object();        ///< as it was read, with any keys that the user added
};

struct SavedRows {
    std::vector<SavedRow> rows;
    Json coco; ///< the document that they were read from, if it is one
};

/// Throws InputError for another extension than one of theirs.
void checkSavedFormat(const fs::path& file);

/// None for an absent or empty file. Throws InputError for one that Crosscap did not save.
SavedRows readSavedRows(const fs::path& file);

/// Replaces `file`.
void writeSavedRows(const fs::path& file, const SavedRows& saved);

} // namespace crosscap
