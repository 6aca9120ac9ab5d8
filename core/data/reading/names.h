#pragma once

#include "data/domain.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace crosscap {

/// What follows the last slash, and what comes before it.
std::string_view baseName(std::string_view path);
std::string_view folderOf(std::string_view path);

/// In lower case, with its dot; empty if there is none.
std::string extensionOf(std::string_view path);

/// A written name as a path: no spaces around it, forward slashes, no leading "./", no query after a URL.
std::string cleanPath(std::string_view written);

/// Without the "#3" or "#zhc#3" that Flickr's token files put after an image's name.
std::string_view withoutCaptionNumber(std::string_view name);

/// "photo.jpg" for Label Studio's "/data/upload/3/1a2b3c4d-photo.jpg". Other names stay.
std::string_view withoutUploadHash(std::string_view name);

bool isAddress(std::string_view name);

/// Whether a cell of a table names a picture file.
bool looksLikeImage(std::string_view cell);

/// Lower case, without spaces and punctuation: "File Name" and "file_name" give the same key.
std::string nameKey(std::string_view name);

/// Whether one of `parts`, which are in lower case, occurs in `text` in any case.
bool mentionsAny(std::string_view text, std::initializer_list<std::string_view> parts);

/// For "train", "restval", "dev", "validation" and so on.
std::optional<Split> splitCalled(std::string_view word);

/// "train", "val" or "test".
std::string splitWord(Split split);

/// The one split that a file or folder is named after: "captions_val2017.json", "Flickr_8k.devImages.txt".
std::optional<Split> splitInName(std::string_view name);

/// That of a file's own name, or else of its folder's.
std::optional<Split> splitOfFileName(const fs::path& file);

/// Finds paths by names that other files give them. Those may differ in leading folders, case, Unicode
/// normal form and extension, and COCO's may be an id or the name from another year's release.
class NameIndex {
public:
    struct Match {
        std::vector<std::size_t> indices; ///< those that fit equally well; none if nothing does
        int quality = 0;                  ///< higher for a closer fit
    };

    void add(std::string path);
    std::size_t size() const { return paths_.size(); }
    const std::string& path(std::size_t index) const { return paths_[index]; }
    Match find(std::string_view name) const;

private:
    std::vector<std::string> paths_;
    std::unordered_multimap<std::uint64_t, std::size_t> byStem_;
    std::unordered_multimap<std::uint64_t, std::size_t> byFolderAndStem_;
    std::unordered_set<std::uint64_t> folders_;
};

/// Lower case in normal form C, so that names typed on one system find files written on another.
std::string foldedName(std::string_view name);

} // namespace crosscap
