#include "data/reading/discovery.h"

#include "data/features/formats.h"
#include "data/image.h"
#include "data/reading/listing.h"
#include "data/reading/readers.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

using Paths = std::vector<std::string>;

constexpr std::string_view expectedFormats =
    "expected COCO or Karpathy JSON, a token file, a table or JSON Lines with an image and a caption column, "
    "or one sentence on each line";

/// Moves the paths that pass `test` out of `paths`.
template <class Test>
Paths extract(Paths& paths, const Test& test) {
    const auto taken = std::ranges::stable_partition(paths, std::not_fn(test));
    Paths result(std::make_move_iterator(taken.begin()), std::make_move_iterator(taken.end()));
    paths.erase(taken.begin(), taken.end());
    return result;
}

bool isPlainText(std::string_view path) {
    const std::string extension = extensionOf(path);
    return extension == ".txt" || extension == ".caption";
}

bool isNamedForCaptions(std::string_view path) {
    return mentionsAny(baseName(path), {"caption", "annotation", "metadata", "dataset", "token", "split"}) ||
           splitInName(baseName(path));
}

bool liesInClassFolder(std::string_view path, std::string_view textFolder) {
    return baseName(folderOf(folderOf(path))) == textFolder && extensionOf(path) == ".txt";
}

/// Takes from `texts` the files that each belong to one image, and returns those that may hold its captions.
Paths extractPerImageFiles(Paths& texts, const NameIndex& images) {
    Paths files = extract(texts, [](const std::string& path) { return liesInClassFolder(path, "text_c10"); });
    Paths named = extract(texts, [&](const std::string& path) {
        return !images.find(std::string_view(path).substr(0, path.size() - extensionOf(path).size()))
                    .indices.empty();
    });
    std::erase_if(named, std::not_fn(isPlainText));

    // A text file without an image counts as an image's captions if its folder has such files, or many texts.
    constexpr std::size_t crowd = 20;
    std::map<std::string, std::size_t, std::less<>> weight;
    for (const std::string& path : named) {
        weight[std::string(folderOf(path))] = crowd;
    }
    for (const std::string& path : texts) {
        weight[std::string(folderOf(path))] += isPlainText(path) ? 1 : 0;
    }
    const Paths orphans = extract(texts, [&](const std::string& path) {
        const bool isIndex =
            (isNamedForCaptions(path) || mentionsAny(baseName(path), {"classes", "images"})) &&
            baseName(path).find_first_of("0123456789") == std::string_view::npos;
        return isPlainText(path) && !isIndex && weight.find(folderOf(path))->second >= crowd;
    });
    if (files.empty()) {
        files = std::move(named);
        files.insert(files.end(), orphans.begin(), orphans.end());
        std::ranges::sort(files);
    }
    return files;
}

bool givesSplit(const Annotations& file) {
    return std::ranges::any_of(file.entries, [](const Entry& entry) { return entry.item.split.has_value(); });
}

/// Keeps the files of the format that ranks first, and the others only for their splits.
void chooseFormat(std::vector<Annotations> files, Discovery& found) {
    std::ranges::stable_sort(files, {}, [](const Annotations& file) {
        // The shorter name first: Flickr8k.token.txt, not Flickr8k.lemma.token.txt.
        return std::pair(file.format, file.file.filename().string().size());
    });
    for (Annotations& file : files) {
        if (file.format != Format::SplitOnly &&
            (found.captions.empty() || file.format == found.captions.front().format)) {
            found.captions.push_back(std::move(file));
        } else if (givesSplit(file)) {
            found.splits.push_back(std::move(file));
        } else {
            found.findings.skip("caption files in a second format, which can be given by name",
                                file.file.filename().string());
        }
    }
}

struct Fault {
    std::string file;
    std::string message;
    std::exception_ptr error;
};

/// A broken file stops the import unless it is plainly not part of the data set.
void judgeFaults(const std::vector<Fault>& faults, Discovery& found) {
    for (const Fault& fault : faults) {
        const auto isItsSibling = [&](const Annotations& file) {
            return file.file.parent_path() == folderOf(fault.file) &&
                   extensionOf(file.file.string()) == extensionOf(fault.file);
        };
        if (found.captions.empty() || isNamedForCaptions(fault.file) ||
            std::ranges::any_of(found.captions, isItsSibling)) {
            std::rethrow_exception(fault.error);
        }
        found.findings.skip("other files that cannot be read", fault.message);
    }
}

/// For a folder without paired captions.
void readUnpaired(const DataSource& source, Discovery& found) {
    Paths unread;
    for (const std::string& path : found.leftovers) {
        if (std::optional<Annotations> sentences = readSentences(path)) {
            found.captions.push_back(std::move(*sentences));
            continue;
        }
        const std::string extension = extensionOf(path);
        if (extension == ".csv" || extension == ".tsv" || extension == ".jsonl") {
            readAnnotations(path, source, true); // throws with what the table lacks
        }
        if (!splitInName(baseName(path))) {
            unread.emplace_back(baseName(path));
        }
    }
    if (found.captions.empty() && !unread.empty()) {
        found.findings.note(fmt::format("No captions were recognised in {}.", someOf(unread)));
    }
}

void readFolderTexts(Paths texts, const DataSource& source, Discovery& found, const Job& job) {
    const Paths perImage = extractPerImageFiles(texts, found.images);
    std::vector<Annotations> files;
    std::vector<Fault> faults;
    for (std::size_t index = 0; index < texts.size(); ++index) {
        job.advance("Reading annotations", static_cast<std::int64_t>(index), std::ssize(texts));
        try {
            if (std::optional<Annotations> file = readAnnotations(texts[index], source, false)) {
                files.push_back(std::move(*file));
            } else {
                found.leftovers.push_back(texts[index]);
            }
        } catch (const InputError& error) {
            faults.push_back({texts[index], error.what(), std::current_exception()});
        }
    }
    const auto outranks = [](const Annotations& file) { return file.format < Format::TextPerImage; };
    if (!perImage.empty() &&
        (liesInClassFolder(perImage.front(), "text_c10") || std::ranges::none_of(files, outranks))) {
        files.push_back(readTextFolder(perImage, job));
    }
    chooseFormat(std::move(files), found);
    judgeFaults(faults, found);
    if (found.captions.empty()) {
        readUnpaired(source, found);
    }
}

/// Files that were not pointed at may supply a split, and cannot stop the import.
void takeSplitsFrom(const Paths& nearby, const DataSource& source, Discovery& found) {
    for (const std::string& path : nearby) {
        if (path == source.path.native()) {
            continue;
        }
        std::optional<Annotations> file;
        try {
            if (mentionsAny(baseName(path), {"split", "karpathy", "dataset_"})) {
                file = readAnnotations(path, {}, false);
            }
        } catch (const InputError& error) {
            found.findings.skip("other files that cannot be read", error.what());
        }
        if (file && givesSplit(*file)) {
            found.splits.push_back(std::move(*file));
        } else {
            found.leftovers.push_back(path);
        }
    }
}

void indexImages(Paths nearby, const DataSource& source, Discovery& found, const Job& job) {
    if (!source.images.empty()) {
        Listing listing;
        listing.addAll(source.images, job);
        if (listing.images.empty()) {
            throw InputError(source.images, "holds no image files");
        }
        nearby = std::move(listing.images);
        found.imagesWereGiven = true;
    }
    for (std::string& path : nearby) {
        found.images.add(std::move(path));
    }
}

void discoverFolder(const DataSource& source, Discovery& found, const Job& job) {
    Listing listing;
    listing.addAll(source.path, job);
    found.imagesWereGiven = !listing.images.empty();
    Listing near;
    if (listing.images.empty() && isAnnotationFolder(source.path)) {
        near = listSurroundings(source.path, {}, job);
        std::erase_if(near.texts,
                      [&](const std::string& path) { return path.starts_with((source.path / "").native()); });
        listing.images = std::move(near.images);
    }
    indexImages(std::move(listing.images), source, found, job);

    std::ranges::move(extract(listing.texts, isBottomUpTsv), std::back_inserter(listing.arrays));
    readFolderTexts(std::move(listing.texts), source, found, job);
    takeSplitsFrom(near.texts, source, found);

    const auto shortened = [&](const std::string& path) {
        return path.substr((source.path / "").native().size());
    };
    if (found.regions.empty() && !listing.arrays.empty()) {
        if (found.images.size() == 0) {
            found.regions = source.path;
        } else {
            found.findings.note(
                fmt::format("The images are used, and not {} or other arrays. To use precomputed "
                            "features, give their place as the regions.",
                            shortened(listing.arrays.front())));
        }
    }
    for (const std::string& path : listing.strays) {
        found.findings.skip("files that are neither images nor captions", shortened(path));
    }
    if (found.captions.empty() && found.images.size() == 0 && found.regions.empty()) {
        throw InputError(source.path, fmt::format("holds no images, and no captions: {}", expectedFormats));
    }
}

void discoverFile(const DataSource& source, Discovery& found, const Job& job) {
    if (hasImageExtension(source.path.native())) {
        throw InputError(source.path, "is one picture; give its folder or its caption file");
    }
    if (isBottomUpTsv(source.path) || isHdf5(source.path)) {
        found.regions = source.path;
        return;
    }
    job.advance("Reading annotations", 0, 1);
    std::optional<Annotations> file = readAnnotations(source.path, source, true);
    if (!file) {
        file = readSentences(source.path);
    }
    if (!file) {
        throw InputError(source.path, fs::file_size(source.path) == 0
                                          ? "is empty"
                                          : fmt::format("holds no captions: {}", expectedFormats));
    }
    if (file->format == Format::SplitOnly) {
        throw InputError(source.path,
                         "holds a split and no captions; give it as the split file of a data set");
    }
    std::set<std::string> namedFolders;
    for (const Entry& entry : file->entries) {
        if (const std::size_t slash = entry.path.find('/'); slash != std::string::npos) {
            namedFolders.insert(entry.path.substr(0, slash));
        }
    }
    // Pictures that happen to lie near a list of sentences are not its images.
    Listing near = file->entries.empty() ? Listing() : listSurroundings(found.root, namedFolders, job);
    found.captions.push_back(std::move(*file));
    indexImages(std::move(near.images), source, found, job);
    takeSplitsFrom(near.texts, source, found);
}

} // namespace

Discovery discover(const DataSource& source, const Job& job) {
    const bool isFolder = fs::is_directory(source.path);
    Discovery found{.root = isFolder ? source.path : source.path.parent_path(), .regions = source.regions};
    (isFolder ? discoverFolder : discoverFile)(source, found, job);
    return found;
}

} // namespace crosscap
