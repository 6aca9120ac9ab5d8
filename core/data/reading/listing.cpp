#include "data/reading/listing.h"

#include "data/image.h"
#include "data/reading/names.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

constexpr std::size_t mostFiles = 20'000'000;

bool isDocumentation(std::string_view name) {
    const std::string lower = lowerAscii(name);
    return std::ranges::any_of(
               std::initializer_list<std::string_view>{"readme", "license", "licence", "copying", "citation"},
               [&](std::string_view start) {
                   return lower.starts_with(start) && lower.find_first_of("0123456789") == std::string::npos;
               }) ||
           lower.ends_with(".md") || lower == "crosscap.toml";
}

bool isImageFolder(const fs::path& folder) {
    const std::string name = folder.filename().string();
    return splitInName(name) || lowerAscii(name) == "data" ||
           mentionsAny(name, {"image", "img", "jpg", "jpeg", "png", "gif", "photo", "picture"});
}

} // namespace

void Listing::addFile(std::string path) {
    static const std::set<std::string> textual{
        ".json", ".jsonl", ".ndjson",  ".csv", ".tsv",       ".tab",  ".psv", ".txt",
        ".text", ".token", ".caption", ".lst", ".jsonlines", ".xlsx", ".tar", ".parquet"};
    static const std::set<std::string> numeric{".npy", ".npz", ".h5", ".hdf5", ".hdf"};
    const std::string_view name = baseName(path);
    if (name.starts_with('.') || name.starts_with("~$")) {
        strays.push_back(std::move(path));
    } else if (hasImageExtension(name)) {
        images.push_back(std::move(path));
    } else if (!isDocumentation(name)) {
        const std::string extension = extensionOf(name);
        // The bottom-up features come in parts: NAME.tsv.0, NAME.tsv.1.
        const bool isText = extension.empty() || textual.contains(extension) || mentionsAny(name, {".tsv."});
        (isText ? texts : numeric.contains(extension) ? arrays : strays).push_back(std::move(path));
    }
}

std::vector<fs::path> Listing::add(const fs::path& folder, int levels, const Job& job) {
    std::error_code error;
    if (!visited_.insert(fs::weakly_canonical(folder, error)).second) {
        return {};
    }
    const std::size_t before = images.size() + texts.size() + arrays.size() + strays.size();
    job.advance("Listing files", static_cast<std::int64_t>(before), 0);
    std::vector<std::string> files;
    std::vector<fs::path> folders;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (std::error_code brokenLink; entry->is_directory(brokenLink)) {
            folders.push_back(entry->path());
        } else if (!entry->is_regular_file(brokenLink) && !hasImageExtension(entry->path().native())) {
            strays.push_back(entry->path().string());
        } else {
            files.push_back(entry->path().string());
        }
        if (before + files.size() > mostFiles) {
            throw InputError(folder, fmt::format("has more files than the limit of {}", mostFiles));
        }
    }
    if (error) {
        strays.push_back(folder.string() + " (" + error.message() + ')');
    }
    std::ranges::sort(files);
    std::ranges::sort(folders);
    const bool isWorkspace = std::ranges::binary_search(files, (folder / "crosscap.toml").string());
    std::erase_if(folders, [&](const fs::path& inner) {
        const std::string name = inner.filename().string();
        return name.starts_with('.') || name == "__MACOSX" || (skipsSystemFolders && isSystemFolder(name)) ||
               (isWorkspace && (name == "cache" || name == "runs"));
    });
    for (std::string& file : files) {
        addFile(std::move(file));
    }
    if (levels == 0) {
        return folders;
    }
    std::vector<fs::path> deeper;
    for (const fs::path& inner : folders) {
        std::ranges::move(add(inner, levels - 1, job), std::back_inserter(deeper));
    }
    return deeper;
}

void Listing::addAll(const fs::path& folder, const Job& job) {
    if (const std::vector<fs::path> deeper = add(folder, deepestFolder, job); !deeper.empty()) {
        throw InputError(deeper.front(), fmt::format("lies more than {} folders deep", deepestFolder));
    }
}

bool isSystemFolder(std::string_view name) {
    static const std::set<std::string> known{"@eadir",
                                             "#recycle",
                                             "#snapshot",
                                             "@sharebin",
                                             "@synoresource", // Synology
                                             "@recycle",
                                             "@recently-snapshot",
                                             "@__thumb",
                                             "@transcode", // QNAP
                                             "~snapshot",
                                             "@recycle.bin",
                                             "#recycle.bin",
                                             "lost+found", // other servers
                                             "$recycle.bin",
                                             "recycler",
                                             "system volume information", // Windows
                                             "__macosx",
                                             "network trash folder",
                                             "temporary items"}; // macOS
    const std::string lower = lowerAscii(name);
    return name.starts_with('.') || known.contains(lower) ||
           lower.ends_with(".lrdata"); // Lightroom's previews
}

bool isAnnotationFolder(const fs::path& folder) {
    const std::string name = nameKey(folder.filename().string());
    return name.starts_with("text") || name == "labels" || name == "metadata" ||
           std::ranges::any_of(
               std::initializer_list<std::string_view>{"annotation", "annotations", "captions", "text"},
               [&](std::string_view ending) { return name.ends_with(ending); });
}

Listing listSurroundings(const fs::path& folder, const std::set<std::string>& namedFolders, const Job& job) {
    constexpr int imageLevels = 3;
    Listing listing;
    const auto search = [&](const fs::path& place, int levels) {
        const std::size_t before = listing.images.size();
        std::vector<fs::path> below = listing.add(place, levels, job);
        if (listing.images.size() > before) {
            listing.pictureFolders.emplace_back(place, levels);
        }
        return below;
    };
    std::vector<fs::path> roots{folder};
    if (isAnnotationFolder(folder)) {
        roots.push_back(folder.parent_path());
    }
    for (const fs::path& root : roots) {
        for (const fs::path& inner : search(root, 0)) {
            const std::string name = inner.filename().string();
            const std::size_t textCount = listing.texts.size();
            search(inner, isImageFolder(inner) || namedFolders.contains(name) ? imageLevels : 0);
            if (!mentionsAny(name, {"split", "class"})) {
                listing.texts.resize(textCount);
            }
        }
    }
    listing.arrays.clear();
    listing.strays.clear();
    return listing;
}

} // namespace crosscap
