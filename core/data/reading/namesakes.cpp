#include "data/reading/namesakes.h"

#include "data/image.h"
#include "data/reading/names.h"

#include <algorithm>

namespace crosscap {
namespace {

/// Judged by size and a sample, since this may run for every image of a data set on each opening.
bool areCopies(const std::string& first, const std::string& second) {
    try {
        const MappedFile one(first);
        const MappedFile other(second);
        const std::size_t size = one.bytes().size();
        const std::size_t start = size / 2 - std::min<std::size_t>(size / 2, 4096);
        return size == other.bytes().size() &&
               one.bytes().substr(start, 8192) == other.bytes().substr(start, 8192);
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

void narrowDown(std::vector<std::string>& files, std::optional<Split> split) {
    const auto avoid = [&](const auto& test) {
        if (!std::ranges::all_of(files, test)) {
            std::erase_if(files, test);
        }
    };
    avoid([](std::string_view file) { // CUB-200 has segmentations/CLASS/NAME.png
        const std::string_view folder = folderOf(file);
        return mentionsAny(folder.substr(folderOf(folderOf(folder)).size()), {"segment", "masks", "thumb"});
    });
    avoid(isHeifName); // a phone exports a JPEG beside each
    avoid([&](std::string_view file) { return split && splitInName(baseName(folderOf(file))) != split; });
    // Kaggle's Flickr30k holds every image twice.
    if (std::all_of(files.begin() + 1, files.end(),
                    [&](const std::string& file) { return areCopies(files[0], file); })) {
        files.resize(1);
    }
}

} // namespace crosscap
