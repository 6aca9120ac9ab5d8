#include "data/recipes/split_proposals.h"

#include "data/reading/listing.h"
#include "data/recipes/part_reader.h"

#include <map>

namespace crosscap {

std::vector<Recipe> proposeSplits(const std::vector<Proposal>& files, const PathList& texts,
                                  const std::vector<fs::path>& homeFolders, const Evidence& evidence) {
    std::vector<Recipe> splits;
    std::map<std::string, Recipe> lists;
    const auto addList = [&](RecipePart part, const std::string& path) {
        const bool isHome = contains(homeFolders, fs::path(folderOf(path)));
        part.name = mentionsAny(baseName(path), {"classes"}) ? "class lists"
                    : isHome                                 ? "lists"
                                                             : std::string(baseName(folderOf(path)));
        lists[part.name].push_back(std::move(part));
    };
    for (const Proposal& file : files) {
        RecipePart part = file.part;
        part.gives = Gives::Split;
        part.name = file.file.filename();
        part.files = {recipeName(file.file, evidence.source)};
        part.captions.clear();
        if (!part.splitIs.empty()) {
            addList(std::move(part), file.file);
        } else if (file.givesSplit) {
            splits.push_back({std::move(part)});
        }
    }
    std::vector<Recipe> indexes;
    for (const std::string& path : texts) {
        RecipePart part{.gives = Gives::Split,
                        .container = Container::Lines,
                        .files = {recipeName(path, evidence.source)}};
        const std::optional<Split> split = splitInName(baseName(path));
        if (split && !extensionOf(path).starts_with(".json") && extensionOf(path) != ".tar" &&
            isTextFile(path)) {
            part.splitIs = splitWord(*split);
            part.encoding = encodingFor(path, evidence);
            addList(std::move(part), path);
        } else if (baseName(path) == "train_test_split.txt" &&
                   fs::is_regular_file(fs::path(folderOf(path)) / "images.txt")) {
            part.name = baseName(path);
            part.container = Container::CubIndex;
            indexes.push_back({std::move(part)});
        }
    }
    for (auto& [name, parts] : lists) {
        splits.push_back(std::move(parts));
    }
    std::ranges::move(indexes, std::back_inserter(splits));
    return splits;
}

std::vector<Recipe> proposeAskedSplits(const Evidence& evidence, const Job& job) {
    const DataSource& source = evidence.source;
    Listing listing;
    if (fs::is_directory(source.splitFile)) {
        listing.add(source.splitFile, 1, job);
    } else {
        listing.texts = {source.splitFile.string()};
    }
    const DataSource withoutColumns{.encoding = source.encoding};
    std::vector<Proposal> files;
    for (const std::string& text : listing.texts) {
        std::ranges::move(proposeFile(text, {withoutColumns, evidence.pictures, evidence.rules}),
                          std::back_inserter(files));
    }
    return proposeSplits(files, listing.texts, {}, evidence);
}

std::optional<RecipePart> proposeClasses(const PathList& texts, const Evidence& evidence) {
    RecipePart part{
        .gives = Gives::Classes, .container = Container::Lines, .encoding = evidence.source.encoding};
    for (const std::string& path : texts) {
        if (extensionOf(path) == ".txt" && mentionsAny(baseName(folderOf(path)), {"classes"}) &&
            !splitInName(baseName(path))) {
            part.files.push_back(recipeName(path, evidence.source));
        }
    }
    return part.files.size() > 1 ? std::optional(part) : std::nullopt;
}

} // namespace crosscap
