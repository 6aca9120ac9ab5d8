#include "review/sidecars.h"

#include "data/image.h"
#include "data/reading/annotations.h"
#include "data/reading/names.h"
#include "data/reading/namesakes.h"
#include "data/reading/sidecar_rule.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>

#include <map>

namespace crosscap {
namespace {

using Lines = std::vector<std::string>;

/// The pictures of some folders, by the names that text files call them.
class PictureFolders {
public:
    /// Returns its text files.
    Lines add(const std::string& folder) {
        Lines names;
        std::error_code noFolder;
        if (indexes_.try_emplace(folder).second) {
            for (const fs::directory_entry& entry : fs::directory_iterator(folder + '/', noFolder)) {
                names.push_back(entry.path().filename());
            }
        }
        std::ranges::sort(names);
        Lines texts;
        for (const std::string& name : names) {
            if (hasImageExtension(name)) {
                indexes_.at(folder).add(name);
            } else if (isSidecarName(name)) {
                texts.push_back(fmt::format("{}/{}", folder, name));
            }
        }
        return texts;
    }

    /// One picture if all is well.
    Lines ownersOf(const std::string& text) const {
        const std::string_view folder = folderOf(text);
        const NameIndex& index = indexes_.find(folder)->second;
        Lines owners;
        for (const std::size_t found :
             index.find(baseName(text).substr(0, baseName(text).rfind('.'))).indices) {
            owners.push_back(fmt::format("{}/{}", folder, index.path(found)));
        }
        if (owners.size() > 1) {
            narrowDown(owners, std::nullopt);
        }
        return owners;
    }

private:
    std::map<std::string, NameIndex, std::less<>> indexes_;
};

/// Each on one line, and without the empty ones.
Lines asLines(Lines texts) {
    std::ranges::transform(texts, texts.begin(), onOneLine);
    std::erase(texts, "");
    return texts;
}

} // namespace

bool readsSidecars(const Domain& pictures) {
    return pictures.format == "images" || pictures.format == formatName(Format::TextPerImage);
}

Sidecars::Sidecars(std::shared_ptr<const Domain> pictures) : pictures_(std::move(pictures)) {
    PictureFolders folders;
    Lines texts;
    for (const Item& item : pictures_->items) {
        std::ranges::move(folders.add(std::string(folderOf(item.file.native()))), std::back_inserter(texts));
    }
    std::erase_if(texts, [&](const std::string& text) { return folders.ownersOf(text).empty(); });
    std::ranges::sort(texts);
    const SidecarStyle style = chooseSidecars(texts, "");
    wholeFile_ = style.wholeFile;
    std::map<std::string, Place> byPicture;
    for (const std::string& text : texts) {
        const Lines owners = folders.ownersOf(text);
        for (const std::string& owner : owners) {
            byPicture[owner].files.push_back(text);
            byPicture[owner].isShared |= owners.size() > 1;
        }
    }
    for (const Item& item : pictures_->items) {
        Place& place = places_.emplace_back(byPicture[item.file]);
        if (place.files.empty() && !item.file.empty()) {
            place.files = {fs::path(item.file).replace_extension(style.txtHoldsTags ? ".caption" : ".txt")};
            const Lines owners = folders.ownersOf(place.files.front());
            place.isAnothers = !owners.empty() && !contains(owners, item.file.native());
            place.isShared = !place.isAnothers && owners.size() > 1;
        }
    }
}

std::vector<std::string> Sidecars::read(std::size_t item) const {
    const Place& place = places_[item];
    Lines captions;
    for (const std::string& file : place.files) {
        if (std::error_code absent; place.isAnothers || !fs::exists(file, absent)) {
            continue;
        }
        try {
            std::ranges::move(captionsInSidecar(readTextFile(file, "", largestSidecar), wholeFile_),
                              std::back_inserter(captions));
        } catch (const WrongEncoding&) {
            throw InputError(file, "is not UTF-8 text, so it was not read. Save it as UTF-8");
        }
        if (place.isShared && !captions.empty()) {
            throw InputError(file, "fits several pictures, so " + pictures_->items[item].image +
                                       " does not get it; rename one");
        }
    }
    return captions;
}

std::string Sidecars::obstacle(std::size_t item) const {
    const Item& picture = pictures_->items[item];
    const Place& place = places_[item];
    if (std::error_code absent; !fs::is_regular_file(picture.file, absent)) {
        return picture.image + ": is no file of its own, so nothing can be saved beside it";
    }
    if (place.files.size() > 1) {
        return fmt::format("{}: has both {} and {}; join them", picture.image, baseName(place.files.front()),
                           baseName(place.files.back()));
    }
    return place.isShared || place.isAnothers
               ? fmt::format("{}: would share {} with another picture; rename one", picture.image,
                             baseName(place.files.front()))
               : "";
}

SaveReport Sidecars::write(const std::vector<ListedCaption>& captions, const std::vector<std::size_t>& places,
                           Replacing replacing, const Job& job) const {
    std::map<std::size_t, std::vector<std::size_t>> placesByItem;
    for (const std::size_t place : places) {
        placesByItem[captions[place].item].push_back(place);
    }
    SaveReport report;
    std::int64_t done = 0;
    for (const auto& [item, own] : placesByItem) {
        job.advance("Saving", done++, std::ssize(placesByItem));
        Lines lines;
        Lines given;
        for (const std::size_t place : own) {
            lines.push_back(captions[place].text);
            given.push_back(captions[place].given);
        }
        lines = asLines(std::move(lines));
        given = asLines(std::move(given));
        // With no lines, its file may still hold what a person took away.
        if (lines.empty() &&
            std::ranges::none_of(own, [&](std::size_t place) { return captions[place].isReviewed(); })) {
            continue;
        }
        if (std::string cause = obstacle(item); !cause.empty()) {
            report.warnings.push_back(std::move(cause));
            continue;
        }
        const bool checksEdits = replacing != Replacing::Always && readsSidecars(*pictures_);
        std::optional<Lines> held;
        try {
            held = asLines(read(item));
        } catch (const InputError& unreadable) {
            if (checksEdits && given.empty()) { // nobody has seen its text
                report.warnings.emplace_back(unreadable.what());
                continue;
            }
        }
        const std::string& file = places_[item].files.front();
        const bool holdsOthers = held != lines && held != Lines();
        if (holdsOthers && checksEdits && held && held != given) {
            ++report.edited;
            report.warnings.push_back(file + ": was edited after it was read, and is kept");
            continue;
        }
        if (holdsOthers && replacing == Replacing::Never) {
            ++report.kept;
            continue;
        }
        try {
            if (held != lines) {
                writeFileAtomically(savingPlace(file), lines.empty() ? "" : joined(lines, "\n") + '\n');
            }
        } catch (const InputError& readOnly) {
            if (!fs::exists(file)) {
                throw; // the others would fare no better
            }
            report.warnings.emplace_back(readOnly.what());
            continue;
        }
        report.captions += lines.size();
        append(report.beside, own);
    }
    return report;
}

} // namespace crosscap
