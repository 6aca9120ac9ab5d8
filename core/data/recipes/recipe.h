#pragma once

#include "data/containers/grid.h"
#include "data/containers/json_shape.h"
#include "support/settings.h"

namespace crosscap {

enum class Gives { Captions, Split, Classes, Pictures, Regions };
enum class Container {
    None,
    Delimited,
    Tokens,
    Xlsx,
    Json,
    Parquet,
    Lines,
    Aligned,
    Sidecars,
    Shard,
    CubIndex
};
/// Label Studio stores "photo.jpg" as "1a2b3c4d-photo.jpg".
enum class UploadHash { None, InRecords, InFilesToo };

/// A recipe's `edition` as it is proposed today. Edition 1 reads as earlier releases did, so that stored runs
/// keep their data: it lists NAS thumbnails, keeps out the TIFFs that were refused, leaves Excel's escapes,
/// and does not cut a shard's names at their first dot.
inline constexpr std::int64_t currentEdition = 2;

/// How to read some of a data set's files. Fields are paths, as Records takes them.
struct RecipePart {
    Gives gives = Gives::Captions;
    std::string name; ///< of the format, or of the split
    Container container = Container::None;
    /// From the data set's folder. "." is its path itself, and "@split_file" stands for that option.
    std::vector<std::string> files;
    std::string encoding;
    std::int64_t edition = 1;

    std::string separator;
    std::string sheet;
    GridLayout grid;
    bool restIsCaption = false;
    std::string records;
    JsonShape shape = JsonShape::List;
    std::vector<std::string> alignedWith;
    std::vector<std::string> extensions;
    std::vector<std::string> except;
    bool wholeFile = false;
    std::int64_t depth = 0;

    std::string image;
    std::vector<std::string> captions;
    std::string embedded;
    bool joinCopies = false;
    std::string folder;
    std::string id;
    std::string number;
    std::string split;
    std::string splitIs;
    std::string label;
    std::string group;
    std::string imageList;
    std::vector<std::string> skipIf;
    bool namesFiles = false;
    bool bareIds = false;
    bool repeatsLists = false;
    UploadHash uploadHash = UploadHash::None;
    bool synthetic = false;

    void declare(SettingsBinder& settings);
};

/// All that was decided about a data set. Reading by it guesses nothing.
using Recipe = std::vector<RecipePart>;

/// Whether it gives captions that belong to images, and not loose sentences.
bool pairsCaptions(const RecipePart& part);

/// The keys that differ from their defaults, in the order of declaration.
std::vector<std::pair<std::string, SettingValue>> keysOf(RecipePart part);

/// Throws InputError for an unknown key or a bad value.
RecipePart partFrom(const Settings& keys);

/// With the parts that differ in their files alone joined, if they follow each other.
Recipe compacted(const Recipe& recipe);

} // namespace crosscap
