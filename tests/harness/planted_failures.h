#pragma once

#include "data/sample.h"
#include "evaluation/evaluation_import.h"
#include "support/escaping.h"
#include "support/json.h"

namespace crosscap::test {

inline const std::string brokenCamera = "<b>old</b> & dusty";

/// Adds the domain "survey" of 120 pictures, with the columns `camera`, `altitude`, `photo_id` and `writer`.
/// Every tenth is from the broken camera.
inline void addSurvey(const Workspace& workspace) {
    const fs::path folder = workspace.folder() / "data" / "survey";
    const fs::path pictures = folder / writeSample(folder, {.imagesPerDomain = 120}, {}).front();
    std::string table = "image,caption,camera,altitude,photo_id,writer\n";
    const Domain drawn = importData({.path = pictures}).domain;
    for (std::size_t image = 0; image < drawn.items.size(); ++image) {
        const Item& item = drawn.items[image];
        for (std::size_t writer = 0; writer < item.captions.size(); ++writer) {
            table += item.file.filename().string() + ',' + csvText(item.captions[writer]) + ',' +
                     csvText(image % 10 == 0 ? brokenCamera : "camera " + std::to_string(image % 3)) + ',' +
                     std::to_string(image * 37 % 120) + ',' + std::to_string(image) + ',' +
                     std::to_string(writer) + '\n';
        }
    }
    writeFileAtomically(folder / "survey.csv", table);
    workspace.add("survey", {.path = folder / "survey.csv",
                             .images = pictures / "images",
                             .imageColumn = "image",
                             .captionColumn = "caption"});
}

/// Imports a run that says `captionOf` of each picture's place and first reference.
inline void importCaptions(const Workspace& workspace, const std::string& run,
                           const std::function<std::string(std::size_t, const std::string&)>& captionOf) {
    Json results = Json::array();
    for (const Item& item : workspace.domain("survey")->items) {
        results.push_back(
            {{"image_id", item.id}, {"caption", captionOf(results.size(), item.captions.front())}});
    }
    const fs::path file = workspace.folder() / (run + ".json");
    writeFileAtomically(file, toJsonText(results));
    importResults(workspace, run, "survey", {.path = file}, {});
}

/// It says nothing of the broken camera's pictures, and sees a villa in 12 others.
inline std::string plantedCaption(std::size_t image, const std::string& reference) {
    return image % 10 == 0 ? "it is so" : image % 10 == 5 ? reference + " near a villa" : reference;
}

} // namespace crosscap::test
