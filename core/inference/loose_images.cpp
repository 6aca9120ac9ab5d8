#include "inference/loose_images.h"

#include "data/image.h"
#include "support/error.h"

#include <algorithm>

namespace crosscap {
namespace {

std::vector<fs::path> picturesAt(const fs::path& path) {
    if (!fs::exists(path)) {
        throw InputError(path, "does not exist");
    }
    if (!fs::is_directory(path)) {
        return {path};
    }
    std::vector<fs::path> files;
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied);
         entry != fs::end(entry); ++entry) {
        const std::string name = entry->path().filename();
        if (name.starts_with('.')) {
            entry.disable_recursion_pending(); // thumbnails and the trash
        } else if (!entry->is_directory() && hasImageExtension(name)) {
            files.push_back(entry->path());
        }
    }
    if (files.empty()) {
        throw InputError(path, "holds no pictures");
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

void checkHoldsPictures(const std::vector<fs::path>& paths) {
    if (paths.empty()) {
        throw InputError("no picture was named");
    }
    for (const fs::path& path : paths) {
        if (picturesAt(path).front() == path) {
            checkImage(path);
        }
    }
}

Domain looseImages(const std::vector<fs::path>& paths, const Job& job) {
    Domain domain{.name = "pictures", .format = "images"};
    for (const fs::path& path : paths) {
        const std::vector<fs::path> files = picturesAt(path);
        for (const fs::path& file : files) {
            job.advance("Checking the pictures", &file - files.data(), std::ssize(files));
            try {
                checkImage(file);
                domain.items.push_back({.id = file, .image = file, .file = fs::absolute(file)});
            } catch (const InputError& error) {
                domain.warnings.emplace_back(error.what());
            }
        }
    }
    if (domain.items.empty()) {
        throw InputError(domain.warnings.empty() ? "no picture was named" : domain.warnings.front());
    }
    return domain;
}

} // namespace crosscap
