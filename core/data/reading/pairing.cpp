#include "data/reading/pairing.h"

#include "data/image.h"
#include "data/reading/namesakes.h"
#include "data/regions.h"
#include "support/parallel.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

constexpr std::string_view uncaptioned = "images without captions";

std::optional<Split> splitOf(const Annotations& file) {
    const std::optional<Split> split = splitOfFileName(file.file);
    // VizWiz keeps its test captions private.
    return file.format == Format::VizWiz && split == Split::Val ? Split::Test : split;
}

/// The image files that an entry may mean: one if all is well.
std::vector<std::string> locate(const Entry& entry, const Annotations& file, const NameIndex& images) {
    const fs::path& annotationFile = file.file;
    if (!entry.item.file.empty()) {
        return {entry.item.file.string()};
    }
    const bool isSidecar = file.format == Format::TextPerImage;
    const std::string_view folder =
        isSidecar ? std::string_view(annotationFile.native()) : folderOf(annotationFile.native());
    const std::string beside =
        entry.path.starts_with('/') ? entry.path : fmt::format("{}/{}", folder, entry.path);
    // train/metadata.csv and test/metadata.csv may each have a 1.png.
    const bool isLocal = !isSidecar && splitCalled(baseName(folder)).has_value();
    NameIndex::Match match = images.find(isLocal ? beside : entry.path);
    // A path that leads out of the folder does not mean a namesake inside it.
    const bool isOpen = match.indices.size() != 1 || entry.path.starts_with("../");
    if (std::error_code absent; isOpen && hasImageExtension(beside) &&
                                (!match.indices.empty() || entry.path.find('/') != std::string::npos) &&
                                fs::is_regular_file(beside, absent)) {
        return {fs::path(beside).lexically_normal().string()};
    }
    std::vector<std::string> files =
        mapped(match.indices, [&](const std::size_t index) { return images.path(index); });
    const auto isElsewhere = [&](const std::string& path) { return folderOf(path) != folderOf(beside); };
    if (files.size() > 1 && !std::ranges::all_of(files, isElsewhere)) {
        std::erase_if(files, isElsewhere);
    }
    if (files.size() > 1) {
        narrowDown(files, splitInName(baseName(annotationFile.native())));
    }
    return files;
}

std::vector<Paired> locateAll(Annotations& file, Contents& found, const Job& job) {
    std::vector<Paired> items(file.entries.size());
    std::vector<char> isAmbiguous(items.size());
    const std::optional<Split> split = splitOf(file);
    parallelFor(items.size(), [&](std::size_t index) {
        job.throwIfStopped();
        Entry& entry = file.entries[index];
        std::vector<std::string> files = locate(entry, file, found.images);
        isAmbiguous[index] = static_cast<char>(files.size() > 1);
        items[index] = {std::move(entry.item), std::move(entry.path), files.size() == 1 ? files[0] : "",
                        split};
    });
    file.entries = {};
    // Of several addresses that end in one file's name, at most one is that file's, and none says so.
    std::unordered_map<std::string_view, std::size_t> addressOfFile;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (!items[index].file.empty() && isAddress(items[index].path)) {
            const std::size_t first = addressOfFile.try_emplace(items[index].file, index).first->second;
            if (items[first].path != items[index].path) {
                isAmbiguous[first] = isAmbiguous[index] = 1;
            }
        }
    }
    std::vector<Paired> clear;
    clear.reserve(items.size());
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (isAmbiguous[index] != 0) {
            found.findings.skip("images whose name fits several files", items[index].item.image);
        } else {
            clear.push_back(std::move(items[index]));
        }
    }
    return clear;
}

/// Gathers the items of several files, one for each picture.
class Merger {
public:
    /// Whether most of `items` came in earlier files, as with COCO 2014 and 2017, or Flickr8k's lemmas.
    bool hasMostOf(const std::vector<Paired>& items, const Annotations& file) const {
        return 2 * std::ranges::count_if(
                       items, [&](const Paired& one) { return indexOf_.contains(keyOf(one, file)); }) >
               std::ssize(items);
    }

    void add(Paired one, const Annotations& file) {
        const auto [known, added] = indexOf_.try_emplace(keyOf(one, file), items.size());
        if (added) {
            items.push_back(std::move(one));
            return;
        }
        Paired& first = items[known->second];
        first.item.split = std::max(first.item.split, one.item.split);
        first.splitOfFile = std::max(first.splitOfFile, one.splitOfFile);
        for (std::string& caption : one.item.captions) {
            if (!contains(first.item.captions, caption)) {
                first.item.captions.push_back(std::move(caption));
            }
        }
    }

    std::vector<Paired> items;

private:
    static std::string keyOf(const Paired& one, const Annotations& file) {
        const std::string_view folder = baseName(folderOf(file.file.native()));
        return !one.file.empty()     ? one.file
               : isAddress(one.path) ? one.item.image
               : splitCalled(folder) ? fmt::format("{}/{}", folder, one.path)
                                     : one.path;
    }

    std::unordered_map<std::string, std::size_t> indexOf_;
};

void mergeFiles(Contents& found, Pairing& pairing, const Job& job) {
    Merger merger;
    for (Annotations& file : found.captions) {
        job.advance("Finding images", std::ssize(pairing.annotationFiles), std::ssize(found.captions));
        std::vector<Paired> items = locateAll(file, found, job);
        if (found.dropsRepeats && !merger.items.empty() && merger.hasMostOf(items, file)) {
            pairing.repeatedParts.push_back(file.part);
            found.findings.skip("caption files that describe the same images again, and can be given by name",
                                file.file.filename().string());
            continue;
        }
        for (Paired& one : items) {
            merger.add(std::move(one), file);
        }
        std::ranges::move(file.sentences, std::back_inserter(pairing.sentences));
        pairing.annotationFiles.push_back(file.file);
        found.findings.take(std::move(file.findings));
    }
    if (pairing.annotationFiles.size() > 1 && found.captions.front().format != Format::WebDataset &&
        found.captions.front().format != Format::Parquet &&
        !std::ranges::all_of(found.captions,
                             [](const Annotations& file) { return splitOf(file).has_value(); })) {
        const std::vector<std::string> names =
            mapped(pairing.annotationFiles, [&](const fs::path& file) { return file.filename().string(); });
        found.findings.note(fmt::format("These files were read as one data set: {}.", someOf(names)));
    }
    pairing.items = std::move(merger.items);
}

std::string commonFolder(const std::vector<Paired>& items) {
    std::optional<std::string_view> folder;
    for (const Paired& one : items) {
        if (one.file.empty()) {
            continue;
        }
        folder = folder.value_or(folderOf(one.file));
        while (!one.file.starts_with(*folder) || one.file[folder->size()] != '/') {
            folder = folderOf(*folder);
        }
    }
    return std::string(folder.value_or(""));
}

void reportUnusedImages(Contents& found, const std::vector<Paired>& items) {
    std::unordered_set<std::string_view> files;
    std::unordered_set<std::string_view> folders;
    for (const Paired& one : items) {
        files.insert(one.file);
        folders.insert(folderOf(one.file));
    }
    for (std::size_t index = 0; index < found.images.size(); ++index) {
        const std::string& path = found.images.path(index);
        if (!files.contains(path) && (found.imagesWereGiven || folders.contains(folderOf(path)))) {
            found.findings.skip(uncaptioned, std::string(baseName(path)));
        }
    }
}

std::string_view stemOf(std::string_view path) {
    const std::string_view name = baseName(path);
    return hasImageExtension(name) ? name.substr(0, name.rfind('.')) : name;
}

/// The format's own id, or the file's stem; and a longer name only for those that would share one.
void assignIds(Pairing& pairing) {
    std::vector<Paired>& items = pairing.items;
    std::unordered_set<std::string> ownIds;
    const bool idsRestart = std::ranges::any_of(
        items, [&](const Paired& one) { return !one.item.id.empty() && !ownIds.insert(one.item.id).second; });
    for (Paired& one : items) {
        if (idsRestart && one.item.number.empty()) {
            one.item.number = one.item.id;
        }
        if (one.item.id.empty()) {
            one.item.id = stemOf(one.path);
        }
    }
    for (const bool lastResort : {false, true}) {
        std::unordered_map<std::string, std::size_t> uses;
        for (const Paired& one : items) {
            ++uses[one.item.id];
        }
        if (uses.size() == items.size()) {
            break;
        }
        std::map<std::string, std::size_t> seen;
        for (Paired& one : items) {
            if (uses[one.item.id] > 1) {
                one.item.id = lastResort         ? fmt::format("{}#{}", one.item.id, ++seen[one.item.id])
                              : one.file.empty() ? one.path
                                                 : one.file.substr(pairing.imageFolder.size() + 1);
            }
        }
    }
    std::ranges::sort(items, {}, [](const Paired& one) -> const std::string& { return one.item.id; });
}

void addUnpairedImages(const Contents& found, const RegionFeatures* regions, Pairing& pairing) {
    for (std::size_t index = 0; index < found.images.size(); ++index) {
        pairing.items.push_back({.path = found.images.path(index), .file = found.images.path(index)});
    }
    if (regions != nullptr && pairing.items.empty()) {
        for (const std::string& name : regions->names()) {
            pairing.items.push_back({.item = {.image = name}, .path = name});
        }
    }
}

void dropIncomplete(Pairing& pairing, bool isPaired, const RegionFeatures* regions, Findings& findings) {
    const bool hasFiles = !pairing.imageFolder.empty();
    std::erase_if(pairing.items, [&](const Paired& one) {
        const std::string_view reason =
            isPaired && one.item.captions.empty() ? uncaptioned
            : regions != nullptr ? (regions->contains(one.item) ? "" : "images without precomputed features")
            : hasFiles && one.file.empty() ? "captioned images whose file is missing"
                                           : "";
        if (!reason.empty()) {
            findings.skip(reason, one.item.image);
        }
        return !reason.empty();
    });
}

} // namespace

Pairing pairUp(Contents& found, const RegionFeatures* regions, const Job& job) {
    Pairing pairing;
    mergeFiles(found, pairing, job);
    const bool isPaired = !found.captions.empty() && found.captions.front().format != Format::Sentences;
    if (isPaired) {
        reportUnusedImages(found, pairing.items);
    } else {
        addUnpairedImages(found, regions, pairing);
    }
    pairing.imageFolder = commonFolder(pairing.items);

    const bool namesAreWritten = isPaired && found.captions.front().format != Format::TextC10 &&
                                 found.captions.front().format != Format::TextPerImage;
    for (Paired& one : pairing.items) {
        if (!namesAreWritten && !one.file.empty()) {
            one.item.image = one.file.substr(pairing.imageFolder.size() + 1);
        }
        if (const std::string_view folder = baseName(folderOf(one.item.image));
            !isPaired && !splitInName(folder)) {
            one.item.label = folder;
        }
    }
    // Before anything is dropped, so that a missing picture changes no other's id.
    assignIds(pairing);
    dropIncomplete(pairing, isPaired, regions, found.findings);
    return pairing;
}

} // namespace crosscap
