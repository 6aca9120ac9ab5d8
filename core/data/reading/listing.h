#pragma once

#include "support/files.h"
#include "support/job.h"

#include <set>
#include <string>
#include <vector>

namespace crosscap {

inline constexpr int deepestFolder = 32;

/// Files by kind, as absolute paths. A folder's files are in order of name, whatever the file system's order.
class Listing {
public:
    bool skipsSystemFolders = true; ///< else only hidden ones, as a recipe of edition 1 does

    std::vector<std::string> images;
    std::vector<std::string> texts;  ///< whatever may hold captions or a split
    std::vector<std::string> arrays; ///< NumPy and HDF5
    std::vector<std::string> strays; ///< the rest, apart from documentation; also folders that cannot be read
    /// Only from listSurroundings: where its images are, and how many levels down it looked.
    std::vector<std::pair<fs::path, int>> pictureFolders;

    /// Adds the files of `folder` and of `levels` levels below it, following links. Returns the subfolders at
    /// which it stopped. Visits no folder twice.
    std::vector<fs::path> add(const fs::path& folder, int levels, const Job& job);

    /// Adds everything below `folder`. Throws InputError past `deepestFolder`.
    void addAll(const fs::path& folder, const Job& job);

private:
    void addFile(std::string path);

    std::set<fs::path> visited_;
};

/// Whether a system or a file server keeps such a folder for itself, for thumbnails or deleted files.
bool isSystemFolder(std::string_view name);

/// Whether a folder is named as those are that hold annotations and sit beside the images.
bool isAnnotationFolder(const fs::path& folder);

/// The files in and around `folder` that may belong with annotations kept there, without walking through all
/// that happens to be near. `namedFolders` are those that the annotations mention.
Listing listSurroundings(const fs::path& folder, const std::set<std::string>& namedFolders, const Job& job);

} // namespace crosscap
