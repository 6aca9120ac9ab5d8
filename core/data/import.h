#pragma once

#include "data/domain.h"
#include "data/findings.h"
#include "data/recipes/recipe.h"
#include "support/job.h"

#include <cstddef>
#include <string>
#include <vector>

namespace crosscap {

/// Where a data set is, and the answers to what its files leave open. Only `path` is needed.
struct DataSource {
    fs::path path;             ///< a folder, or one annotation file
    fs::path images;           ///< the folder of images, if they are not in or beside `path`
    std::string imageColumn;   ///< of a table: a name, or a number from 1
    std::string captionColumn; ///< the same; several are separated by commas
    std::string split;         ///< one of ImportReport::splitChoices
    fs::path splitFile;        ///< a split kept elsewhere: Karpathy's JSON, a table, or a folder of lists
    fs::path regions;          ///< precomputed features, as openRegionFeatures takes them
    bool keepFlagged = false;  ///< keep VizWiz's precanned and rejected captions
    std::string encoding;      ///< of text files without a byte order mark; empty for UTF-8
    bool merge = false;        ///< read a folder's several data sets as one
    std::string groupColumn;   ///< gives Item::group
    bool holdsResults = false; ///< a model's captions, which may have the true ones beside them

    bool operator==(const DataSource&) const = default;
};

/// The split choice that ignores the data set's own splits, and draws one from the experiment's seed.
inline constexpr const char* seededSplit = "seeded";

/// What was understood.
struct ImportReport {
    std::string format;
    std::size_t images = 0;
    std::size_t captions = 0; ///< unpaired sentences included
    std::size_t unpairedSentences = 0;
    std::size_t imageFiles = 0;            ///< how many of the images have a file; 0 for captions alone
    std::vector<fs::path> annotationFiles; ///< those that were read, or the folder of per-image files
    fs::path imageFolder;                  ///< the deepest folder that holds every image
    std::string regions;                   ///< the precomputed features in words; empty without any

    std::vector<std::string> columns; ///< of a table, all of them
    std::string imageColumn;
    std::string captionColumn;

    std::vector<std::string> splitChoices; ///< the default first, and `seededSplit` always among them
    std::string split;                     ///< the one in use
    std::size_t train = 0;                 ///< images that it assigns; all 0 for the seeded one
    std::size_t val = 0;
    std::size_t test = 0;

    Recipe recipe;
    std::vector<Skipped> skipped;
    std::vector<std::string> warnings; ///< a sentence for each of `skipped`, and for each assumption
};

struct Import {
    Domain domain; ///< without a name
    ImportReport report;
    std::vector<std::string> damagedImages; ///< ids of those that were skipped as unreadable
};

/// A table whose image or caption column cannot be told. Name them in the DataSource and try again.
class AmbiguousColumns : public InputError {
public:
    AmbiguousColumns(const fs::path& file, const std::string& cause, std::vector<std::string> names)
        : InputError(file, cause), columns(std::move(names)) {}

    std::vector<std::string> columns;
};

/// A folder that holds several data sets. Give one of `folders`, or set DataSource::merge.
class SeveralDataSets : public InputError {
public:
    SeveralDataSets(const fs::path& folder, const std::string& cause, std::vector<fs::path> each)
        : InputError(folder, cause), folders(std::move(each)) {}

    std::vector<fs::path> folders;
};

/// Proposes a recipe, reads by it, and checks every image file. A bad item is reported and skipped. Throws
/// InputError for a broken or ambiguous file. Writes nothing.
Import importData(const DataSource& source, const Job& job = {});

/// Reads by a stored recipe. Of the image files, it checks only those that were damaged.
Import reopenData(const DataSource& source, const Recipe& recipe,
                  const std::vector<std::string>& damagedImages, const Job& job = {});

/// Whose choices a proposal makes where they differ.
enum class Rules {
    Current,
    Release, ///< those of release 0.1, so that a domain stored by it keeps its ids, text and splits
};

/// The same for a stored domain that has no recipe yet.
Import migrateData(const DataSource& source, Rules rules, const std::vector<std::string>& damagedImages,
                   const Job& job = {});

/// Sets the counts of images, captions and splits from `domain`.
void countInto(ImportReport& report, const Domain& domain);

} // namespace crosscap
