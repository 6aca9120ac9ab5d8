#pragma once

#include "data/reading/annotations.h"

namespace crosscap {

/// A recipe's name for a file of `source`, and the file of such a name.
std::string recipeName(const fs::path& file, const DataSource& source);
fs::path recipeFile(const std::string& name, const DataSource& source);

struct PartReading {
    /// For files that are scored: an empty caption counts, and so does one of an image that is not listed.
    bool forScores = false;
    bool keepsColumns = false; ///< fills Entry::columns
    Job job;
};

/// Reads `file`, one of the files of `part`.
Annotations readPart(const RecipePart& part, const fs::path& file, const DataSource& source,
                     const PartReading& how);

/// Files that each hold one image's captions: the sidecars under a folder, or the members of a shard.
Annotations readSidecars(const RecipePart& part, const fs::path& folder, const DataSource& source,
                         const Job& job);
Annotations readShard(const RecipePart& part, const fs::path& file);
/// What the members of one sample of a shard share: their path up to the first dot of their name.
std::string sampleKey(const std::string& member);

/// Of a JSON file, a table or lines.
std::unique_ptr<Records> openRecords(const RecipePart& part, const fs::path& file, const DataSource& source);

/// The name by which a record's image is looked for.
std::string imageNameIn(std::string_view value, const RecipePart& part);

} // namespace crosscap
