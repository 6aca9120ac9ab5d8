#include "data/import.h"

#include "data/containers/stored_bytes.h"
#include "data/image.h"
#include "data/paths.h"
#include "data/reading/listing.h"
#include "data/reading/split_choices.h"
#include "data/recipes/part_reader.h"
#include "data/regions.h"
#include "support/parallel.h"
#include "support/strings.h"
#include "text/segmenter.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <ranges>

namespace crosscap {
namespace {

using Ids = std::unordered_set<std::string>;

DataSource checked(DataSource source) {
    if (source.path.empty()) {
        throw InputError("give the folder or the caption file of a data set");
    }
    for (fs::path* path : {&source.path, &source.images, &source.splitFile, &source.regions}) {
        if (path->empty()) {
            continue;
        }
        if (std::error_code error; !fs::exists(*path, error)) {
            throw InputError(*path, error ? error.message() : "does not exist");
        }
        *path = absolutePath(*path);
    }
    if (!source.images.empty() && !fs::is_directory(source.images)) {
        throw InputError(source.images, "is not a folder of images");
    }
    return source;
}

bool isOfFirstEdition(const Recipe& recipe) {
    return std::ranges::all_of(recipe, [](const RecipePart& part) { return part.edition == 1; });
}

/// Checks the images with these ids, or all without `only`. Returns the ids of those that it dropped.
std::vector<std::string> dropDamaged(std::vector<Paired>& items, const Ids* only, const Recipe& recipe,
                                     Findings& findings, const Job& job) {
    std::vector<std::string> faults(items.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(items.size(), [&](std::size_t index) {
        const Paired& one = items[index];
        if (one.file.empty() || (only != nullptr && !only->contains(one.item.id))) {
            return;
        }
        job.advance("Checking images", done++, std::ssize(items));
        try {
            checkImage(one.file);
            if (only != nullptr && isOfFirstEdition(recipe) && extensionOf(one.file).starts_with(".tif")) {
                throw InputError(one.file,
                                 "could not be read when the domain was added; `add --replace` takes it in");
            }
        } catch (const InputError& error) {
            const std::string_view message = error.what();
            faults[index] = message.starts_with(one.file)
                                ? one.item.image + std::string(message.substr(one.file.size()))
                                : fmt::format("{}: {}", one.item.image, message);
        }
    });
    std::vector<std::string> ids;
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (!faults[index].empty()) {
            findings.skip("images that cannot be read", std::move(faults[index]));
            ids.push_back(items[index].item.id);
        }
    }
    std::erase_if(items, [&](const Paired& one) { return std::ranges::binary_search(ids, one.item.id); });
    return ids;
}

/// Gives the items the split that is asked for, or else the first, and adds it to the recipe.
void applySplit(std::vector<SplitChoice> choices, const DataSource& source, Import& result,
                Findings& findings) {
    ImportReport& report = result.report;
    std::ranges::transform(choices, std::back_inserter(report.splitChoices), &SplitChoice::name);
    const auto chosen =
        source.split.empty()
            ? choices.begin()
            : std::ranges::find(choices, nameKey(source.split),
                                [](const SplitChoice& choice) { return nameKey(choice.name()); });
    if (chosen == choices.end()) {
        throw InputError(source.path, fmt::format("has no split '{}'; it has: {}", source.split,
                                                  joined(report.splitChoices, ", ")));
    }
    report.split = chosen->name();
    append(report.recipe, chosen->parts);
    for (std::size_t index = 0; index < chosen->splits.size(); ++index) {
        result.domain.items[index].split = chosen->splits[index];
    }
    findings.take(std::move(chosen->findings));
    countInto(report, result.domain);

    if (report.split == seededSplit) {
        if (source.split.empty() && choices.size() > 1) {
            findings.note(fmt::format("The split '{}' leaves no image to train on, so a seeded one is used.",
                                      choices[1].name()));
        }
        return;
    }
    const std::size_t unassigned = report.images - report.train - report.val - report.test;
    if (report.train == 0 && unassigned == 0) {
        findings.note(fmt::format("The split '{}' leaves no image to train on.", report.split));
        return;
    }
    if (unassigned > 0) {
        findings.note(
            fmt::format("The split '{}' does not list {} of the images; {}.", report.split, unassigned,
                        report.train == 0 ? "they are its training images" : "they are in no split"));
    }
    for (const auto& [count, part] : {std::pair(report.val, "validation"), std::pair(report.test, "test")}) {
        if (count == 0) {
            findings.note(
                fmt::format("The split '{}' has no {} images, so they are drawn from its training images.",
                            report.split, part));
        }
    }
}

void describeFormat(const Contents& found, Import& result) {
    ImportReport& report = result.report;
    const RegionFeatures* regions = result.domain.regions.get();
    const bool hasImages = !result.domain.items.empty();
    if (found.captions.empty()) {
        report.format = regions != nullptr && found.images.size() == 0 ? regions->format() : "images";
    } else {
        const Annotations& first = found.captions.front();
        report.format = first.format == Format::Sentences && hasImages ? "images and sentences, unpaired"
                                                                       : formatName(first.format);
        report.columns = first.columns;
        report.imageColumn = first.imageColumn;
        report.captionColumn = first.captionColumn;
        result.domain.synthetic = first.synthetic;
    }
    result.domain.format = report.format;
    if (regions != nullptr) {
        report.regions = fmt::format("{}: {} images, {} values a region", regions->format(),
                                     regions->names().size(), regions->width());
    }
}

std::vector<std::string> sentencesFor(const Findings& findings) {
    std::vector<std::string> sentences = mapped(findings.skipped, [&](const Skipped& group) {
        return fmt::format("Skipped {} ({}): {}", group.reason, group.names.size(), someOf(group.names));
    });
    append(sentences, findings.notes);
    return sentences;
}

void noteUnspacedText(const Domain& domain, Findings& findings) {
    const auto isUnspaced = [](const Item& item) {
        return !item.captions.empty() && needsSegmenting(item.captions.front());
    };
    if (std::ranges::any_of(domain.items | std::views::take(sampledRecords), isUnspaced)) {
        findings.note(
            "Captions without spaces are segmented into words by ICU, for training and for scores.");
    }
}

void checkGroups(const Domain& domain, const DataSource& source, Findings& findings) {
    std::map<std::string_view, std::set<std::optional<Split>>> splitsOfGroups;
    for (const Item& item : domain.items) {
        splitsOfGroups[item.group].insert(item.split);
    }
    if (splitsOfGroups.erase("") > 0 && !splitsOfGroups.empty()) {
        findings.note(
            fmt::format("Some images have no '{}'; each is a group of its own.", source.groupColumn));
    }
    if (splitsOfGroups.empty()) {
        throw InputError(source.path,
                         fmt::format("has no column '{}' that groups its images", source.groupColumn));
    }
    if (const auto parted =
            std::ranges::count_if(splitsOfGroups, [](const auto& group) { return group.second.size() > 1; });
        parted > 0) {
        findings.note(fmt::format(
            "The data set's own split parts {} groups of '{}'; --split seeded keeps them together.", parted,
            source.groupColumn));
    }
}

void checkSomethingIsLeft(const Contents& found, const Pairing& pairing, const DataSource& source) {
    if (pairing.items.empty() && pairing.sentences.empty()) {
        throw InputError(source.path,
                         "holds nothing that can be used. " + joined(sentencesFor(found.findings), ". "));
    }
    if (!source.images.empty() && pairing.imageFolder.empty() && !pairing.items.empty()) {
        throw InputError(source.images, "holds none of the images that the captions name, such as " +
                                            pairing.items.front().item.image);
    }
}

/// The parts of `recipe` that give that.
Recipe partsGiving(const Recipe& recipe, Gives gives) {
    Recipe parts;
    std::ranges::copy_if(recipe, std::back_inserter(parts),
                         [&](const RecipePart& part) { return part.gives == gives; });
    return parts;
}

/// Whether a picture is one that the recipe leaves out, by its extension or by its name.
std::function<bool(const std::string&)> exceptionsOf(const Recipe& recipe, const DataSource& source) {
    Ids excepted;
    for (const RecipePart& part : partsGiving(recipe, Gives::Pictures)) {
        for (const std::string& name : part.except) {
            excepted.insert(name == extensionOf('x' + name) ? name : recipeFile(name, source).string());
        }
    }
    return [excepted](const std::string& file) {
        return !excepted.empty() && (excepted.contains(extensionOf(file)) || excepted.contains(file));
    };
}

NameIndex listPictures(const Recipe& recipe, const DataSource& source, const Job& job) {
    Listing listing;
    listing.skipsSystemFolders = !isOfFirstEdition(recipe);
    if (!source.images.empty()) {
        listing.addAll(source.images, job);
    }
    for (const RecipePart& part : partsGiving(recipe, Gives::Pictures)) {
        for (const std::string& folder : part.files) {
            listing.add(recipeFile(folder, source), static_cast<int>(part.depth), job);
        }
    }
    std::erase_if(listing.images, exceptionsOf(recipe, source));
    NameIndex pictures;
    for (std::string& path : listing.images) {
        pictures.add(std::move(path));
    }
    return pictures;
}

void readCaptions(const Recipe& recipe, const DataSource& source, Contents& found, const Job& job) {
    for (std::size_t index = 0; index < recipe.size(); ++index) {
        const RecipePart& part = recipe[index];
        found.imagesWereGiven =
            found.imagesWereGiven || (part.gives == Gives::Pictures && part.depth == deepestFolder);
        if (part.gives != Gives::Captions) {
            continue;
        }
        for (const std::string& name : part.files) {
            job.advance("Reading annotations", std::ssize(found.captions), 0);
            found.captions.push_back(readPart(part, recipeFile(name, source), source, {.job = job}));
            found.captions.back().part = index;
        }
    }
}

/// Drops the recipe's regions if they are arrays that only happen to lie beside the captions.
std::shared_ptr<const RegionFeatures> openRegions(Recipe& recipe, const DataSource& source, Contents& found,
                                                  const Job& job) {
    const Recipe own = partsGiving(recipe, Gives::Regions);
    if (!source.regions.empty() || own.empty() || own.front().files.empty()) {
        return source.regions.empty() ? nullptr
                                      : openRegionFeatures(source.regions, found.findings.notes, job);
    }
    try {
        return openRegionFeatures(recipeFile(own.front().files.front(), source), found.findings.notes, job);
    } catch (const InputError& error) {
        if (!found.dropsRepeats || found.captions.empty()) {
            throw;
        }
        found.findings.skip("other files that cannot be read", error.what());
        std::ranges::find(recipe, Gives::Regions, &RecipePart::gives)->files.clear();
        return nullptr;
    }
}

using SplitFinder = std::function<std::vector<SplitChoice>(const Pairing&)>;

Import readBy(Recipe recipe, const DataSource& source, Contents found, const SplitFinder& findSplits,
              const Ids* imagesToCheck, const Job& job) {
    Findings& findings = found.findings;
    found.imagesWereGiven = !source.images.empty();
    readCaptions(recipe, source, found, job);
    Import result;
    result.domain.regions = openRegions(recipe, source, found, job);
    Pairing pairing = pairUp(found, result.domain.regions.get(), job);
    std::erase_if(pairing.items, [isExcepted = exceptionsOf(recipe, source)](const Paired& one) {
        return isExcepted(one.file);
    });
    result.damagedImages = dropDamaged(pairing.items, imagesToCheck, recipe, findings, job);
    checkSomethingIsLeft(found, pairing, source);
    for (const RecipePart& classes : partsGiving(recipe, Gives::Classes)) {
        readClasses(classes, pairing, source);
    }
    std::vector<SplitChoice> choices = findSplits(pairing);

    result.domain.items.reserve(pairing.items.size());
    for (Paired& one : pairing.items) {
        one.item.file = std::move(one.file);
        result.domain.items.push_back(std::move(one.item));
    }
    result.domain.sentences = std::move(pairing.sentences);
    describeFormat(found, result);

    ImportReport& report = result.report;
    for (const std::size_t part : pairing.repeatedParts) {
        recipe[part].files.clear();
    }
    std::erase_if(recipe, [](const RecipePart& part) {
        const bool statesEdition = part.gives == Gives::Pictures && part.edition > 1;
        return (part.files.empty() && part.except.empty() && !statesEdition) || part.gives == Gives::Split;
    });
    report.recipe = std::move(recipe);
    applySplit(std::move(choices), source, result, findings);
    report.recipe = compacted(report.recipe);
    if (report.images > 0 && report.imageFiles == 0 && !result.domain.regions) {
        findings.note(
            "None of the image files was found. To train on these captions, give the folder of images.");
    }
    noteUnspacedText(result.domain, findings);
    if (!source.groupColumn.empty()) {
        checkGroups(result.domain, source, findings);
    }
    report.annotationFiles = std::move(pairing.annotationFiles);
    report.imageFolder = pairing.imageFolder;
    report.warnings = result.domain.warnings = sentencesFor(findings);
    report.skipped = std::move(findings.skipped);
    return result;
}

Import proposeAndRead(const DataSource& given, Rules rules, const Ids* imagesToCheck, const Job& job) {
    const DataSource source = checked(given);
    ProposedRecipe proposed = proposeRecipe(source, rules, job);
    return readBy(
        proposed.recipe, source,
        {.images = std::move(proposed.pictures),
         .dropsRepeats = true,
         .findings = std::move(proposed.findings)},
        [&](const Pairing& pairing) { return splitChoices(proposed, pairing, source, job); }, imagesToCheck,
        job);
}

bool isJpegWithoutEnd(const fs::path& file) {
    const StoredBytes stored(file);
    return stored.bytes().starts_with("\xFF\xD8") && !stored.bytes().ends_with("\xFF\xD9");
}

/// The pictures that release 0.1 could not read. They stay out of its domains, so that its runs resume.
std::vector<std::string> unreadByRelease(const Import& data, const Ids& damaged, const DataSource& source) {
    std::set<std::string> names;
    bool anyWasRead = false;
    for (const Item& item : data.domain.items) {
        if (isHeifName(item.file.native())) {
            names.insert(extensionOf(item.file.native()));
        } else if (damaged.contains(item.id) && !item.file.empty() && isJpegWithoutEnd(item.file)) {
            names.insert(recipeName(item.file, source));
        } else {
            anyWasRead = true;
        }
    }
    return anyWasRead ? std::vector(names.begin(), names.end()) : std::vector<std::string>();
}

} // namespace

Import importData(const DataSource& source, const Job& job) {
    return proposeAndRead(source, Rules::Current, nullptr, job);
}

Import migrateData(const DataSource& source, Rules rules, const std::vector<std::string>& damagedImages,
                   const Job& job) {
    const Ids ids(damagedImages.begin(), damagedImages.end());
    Import data = proposeAndRead(source, rules, &ids, job);
    const std::vector<std::string> newlyRead =
        rules == Rules::Release ? unreadByRelease(data, ids, checked(source)) : std::vector<std::string>();
    if (newlyRead.empty()) {
        return data;
    }
    data.report.recipe.push_back({.gives = Gives::Pictures, .except = newlyRead});
    return reopenData(source, data.report.recipe, damagedImages, job);
}

Import reopenData(const DataSource& source, const Recipe& recipe,
                  const std::vector<std::string>& damagedImages, const Job& job) {
    DataSource there = checked(source);
    there.split.clear(); // the recipe has that split alone
    const auto storedSplit = [&](const Pairing& pairing) {
        Recipe parts = partsGiving(recipe, Gives::Split);
        if (parts.empty()) {
            parts.push_back({.gives = Gives::Split, .name = seededSplit});
        }
        std::optional<SplitChoice> split = readSplit(parts, pairing, there);
        if (!split) {
            throw InputError(
                there.path,
                fmt::format("no longer has the images of its split '{}'; add it again with --replace",
                            parts.front().name));
        }
        return std::vector{std::move(*split)};
    };
    const Ids ids(damagedImages.begin(), damagedImages.end());
    return readBy(recipe, there, {.images = listPictures(recipe, there, job)}, storedSplit, &ids, job);
}

void countInto(ImportReport& report, const Domain& domain) {
    report.images = domain.items.size();
    report.captions = report.unpairedSentences = domain.sentences.size();
    report.imageFiles = report.train = report.val = report.test = 0;
    for (const Item& item : domain.items) {
        report.captions += item.captions.size();
        report.imageFiles += item.file.empty() ? 0 : 1;
        report.train += item.split == Split::Train ? 1 : 0;
        report.val += item.split == Split::Val ? 1 : 0;
        report.test += item.split == Split::Test ? 1 : 0;
    }
}

} // namespace crosscap
