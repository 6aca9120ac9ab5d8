#include "review/saving.h"

#include "review/sidecars.h"

#include <algorithm>

namespace crosscap {

SaveReport saveCaptions(const CaptionList& list, const std::vector<std::size_t>& chosen,
                        const SaveChoice& choice, const Job& job) {
    CaptionList some{list.pictures};
    std::vector<bool> chosenItems(list.pictures->items.size());
    for (const std::size_t place : chosen) {
        chosenItems[some.captions.emplace_back(list.captions[place]).item] = true;
    }
    SaveReport report;
    if (!choice.file.empty()) {
        checkCaptionFileName(choice.file);
        if (fs::exists(choice.file) && !choice.overwrite) {
            throw InputError(choice.file, "exists. Name another file, or give --overwrite");
        }
        report = writeCaptionFile(choice.file, some);
    }
    if (choice.beside) {
        some.captions = list.captions;
        std::erase_if(some.captions,
                      [&](const ListedCaption& caption) { return !chosenItems[caption.item]; });
        const SaveReport beside = SidecarWriter(list.pictures).write(some.captions, choice.overwrite, job);
        report.captions = std::max(report.captions, beside.captions);
        report.kept = beside.kept;
        std::ranges::copy(beside.warnings, std::back_inserter(report.warnings));
    }
    return report;
}

} // namespace crosscap
