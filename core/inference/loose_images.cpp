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
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
        const std::string name = entry.path().filename();
        if (!entry.is_directory() && !name.starts_with('.') && hasImageExtension(name)) {
            files.push_back(entry.path());
        }
    }
    if (files.empty()) {
        throw InputError(path, "holds no pictures");
    }
    std::ranges::sort(files);
    return files;
}

} // namespace

Domain looseImages(const std::vector<fs::path>& paths) {
    Domain domain{.name = "pictures", .format = "images"};
    for (const fs::path& path : paths) {
        for (const fs::path& file : picturesAt(path)) {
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
