#pragma once

#include "support/json.h"

// Edits to a domain of the synthetic sample, as a user would make them.
namespace crosscap::test {

/// Adds `words` to the first caption of each image in `split`.
inline void extendCaptions(const fs::path& domainFolder, const std::string& split, const std::string& words) {
    Json data = readJsonFile(domainFolder / "dataset.json");
    for (Json& image : data.at("images")) {
        if (image.at("split") == split) {
            Json& caption = image.at("sentences").at(0).at("raw");
            caption = caption.get<std::string>() + ' ' + words;
        }
    }
    writeFileAtomically(domainFolder / "dataset.json", toJsonText(data));
}

/// The files of the images in `split`.
inline std::vector<fs::path> picturesOf(const fs::path& domainFolder, const std::string& split) {
    std::vector<fs::path> files;
    const Json data = readJsonFile(domainFolder / "dataset.json");
    for (const Json& image : data.at("images")) {
        if (image.at("split") == split) {
            files.push_back(domainFolder / "images" / image.at("filename").get<std::string>());
        }
    }
    return files;
}

/// `extra` bytes after the picture's end make it a near-copy.
inline void copyPicture(const fs::path& from, const fs::path& to, const std::string& extra = "") {
    writeFileAtomically(to, readFile(from) + extra);
}

} // namespace crosscap::test
