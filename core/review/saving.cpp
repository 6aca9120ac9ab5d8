#include "review/saving.h"

#include "review/sidecars.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {

SaveReport saveCaptions(const CaptionList& list, const std::vector<std::size_t>& chosen,
                        const SaveChoice& choice, const Job& job) {
    CaptionList some{.pictures = list.pictures, .contents = list.contents};
    std::vector<bool> chosenItems(list.pictures->items.size());
    const auto isRejected = [&](std::size_t place) { return list.captions[place].marks.rejected; };
    for (const std::size_t place : filtered(chosen, std::not_fn(isRejected))) {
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
        std::vector<std::size_t> places = firstIndices(list.captions.size());
        std::erase_if(places, [&](std::size_t place) { return !chosenItems[list.captions[place].item]; });
        // A rejected caption's line stays as it was, so that the lines after it keep their marks.
        std::vector<ListedCaption> lines = list.captions;
        for (const std::size_t place : filtered(places, isRejected)) {
            lines[place].text = lines[place].given;
        }
        SaveReport beside =
            Sidecars(list.pictures)
                .write(lines, places, choice.overwrite ? Replacing::AsItWasRead : Replacing::Never, job);
        std::erase_if(beside.beside, isRejected);
        beside.captions = std::max(report.captions, beside.captions);
        beside.notes = std::move(report.notes);
        std::ranges::move(report.warnings, std::back_inserter(beside.warnings));
        if (!readsSidecars(*list.pictures)) {
            beside.notes.push_back(
                fmt::format("The domain '{}' is read from its {}, and not from the saved .txt files.",
                            list.pictures->name, list.pictures->format));
        }
        report = std::move(beside);
    }
    if (const auto count = std::ranges::count_if(
            some.captions,
            [&](const ListedCaption& one) { return isAmong(one, Only::OffStyle, list.style); });
        count > 0) {
        report.notes.push_back(fmt::format("{} of the captions break the style.", count));
    }
    return report;
}

} // namespace crosscap
