#pragma once

#include "data/import.h"
#include "support/files.h"
#include "support/json.h"

#include <string>
#include <vector>

namespace crosscap {

/// One image's captions in a results or references file.
struct CaptionRecord {
    std::string id; ///< as text, so 42 and "42" are one image
    bool numericId = false;
    std::string fileName;
    std::vector<std::string> captions;
    std::string number; ///< as Item::number

    /// As the file had it.
    Json idAsJson() const;
};

/// Python's JSON, which may hold NaN, or JSON Lines, which is returned as a list.
Json readScorerJson(const fs::path& file);

/// The id of a record of another tool's file, as text. Throws InputError, which starts with `place`.
std::string imageIdOf(const Json& record, const fs::path& file, const std::string& place);

/// Any one file that `inspect` reads, with the options of `source`. Nothing may be lost: what that would
/// skip is an InputError, but for VizWiz's flagged captions, which go into `warnings`.
std::vector<CaptionRecord> readReferences(const DataSource& source, std::vector<std::string>& warnings);

/// The same, with exactly one caption for each image: a repeated id is an InputError.
std::vector<CaptionRecord> readResults(DataSource source, std::vector<std::string>& warnings);

/// "3 images (17, 42, 99)", with the first few of many.
std::string describeImages(const std::vector<std::string>& ids);

std::vector<std::vector<std::string>> captionsOf(const std::vector<CaptionRecord>& records);

/// The references of each result, in the results' order. A result without references is an InputError.
/// Like coco-caption this scores part of a set, but adds to `warnings` that it does.
std::vector<CaptionRecord> referencesFor(const std::vector<CaptionRecord>& results,
                                         const fs::path& resultsFile,
                                         const std::vector<CaptionRecord>& references,
                                         std::vector<std::string>& warnings);

/// For coco-caption, in ASCII. Line breaks become spaces, since it would take them for new captions.
void writeResults(const fs::path& file, const std::vector<CaptionRecord>& results);
void writeReferences(const fs::path& file, const std::vector<CaptionRecord>& references);

} // namespace crosscap
