#pragma once

#include "data/reading/names.h"

#include <functional>

namespace crosscap {

/// What an image can be called.
struct ImageNames {
    std::string id;
    std::string path;   ///< of its file, or as the annotations write it
    std::string number; ///< as Item::number
    std::optional<Split> split;
};

/// The one rule by which split lists and results name images: by id, else by a path as NameIndex takes it,
/// else by the number that ends the file's name.
class ItemFinder {
public:
    explicit ItemFinder(std::vector<ImageNames> images);

    std::size_t size() const { return images_.size(); }

    /// Nothing for a name that fits no image, or several.
    std::optional<std::size_t> find(std::string_view name) const;

    /// The same for all of a file's ids, which may instead be the data set's own numbers. If they fit both
    /// ways, the reading with more test images is taken, the numbers in a tie, and `warnings` says so.
    /// Numbers that start anew in each split must be exactly those of one split, or fit no other; else it
    /// throws InputError.
    std::vector<std::optional<std::size_t>> findAll(const std::vector<std::string>& ids,
                                                    std::vector<std::string>& warnings) const;

private:
    using Index = std::unordered_map<std::string, std::optional<std::size_t>>;

    std::vector<std::optional<std::size_t>> findInOneSplit(const std::vector<std::string>& numbers,
                                                           std::vector<std::string>& warnings) const;

    std::vector<ImageNames> images_;
    NameIndex paths_;
    Index ids_;
    Index endings_;
    Index numbers_;
};

} // namespace crosscap
