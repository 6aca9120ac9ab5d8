#include "data/reading/split_choices.h"

#include "data/reading/item_finder.h"
#include "data/recipes/part_reader.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace crosscap {
namespace {

/// Finds the items that another file means by a name, an id or a class.
class ListedItems {
public:
    explicit ListedItems(const std::vector<Paired>& items) : items_(items) {}

    std::size_t size() const { return items_.size(); }

    std::vector<std::size_t> find(std::string_view name) {
        if (!finder_) {
            std::vector<ImageNames> names;
            for (const Paired& one : items_) {
                byLabel_[one.item.label].push_back(names.size());
                names.push_back({one.item.id, one.file.empty() ? one.path : one.file});
            }
            finder_.emplace(std::move(names));
        }
        if (const std::optional<std::size_t> found = finder_->find(name)) {
            return {*found};
        }
        const auto ofClass = byLabel_.find(name);
        return name.empty() || ofClass == byLabel_.end() ? std::vector<std::size_t>() : ofClass->second;
    }

private:
    const std::vector<Paired>& items_;
    std::optional<ItemFinder> finder_;
    std::map<std::string, std::vector<std::size_t>, std::less<>> byLabel_;
};

/// Visits each line, with its first word and the rest.
template <class Visitor>
void forEachListed(const fs::path& file, const std::string& encoding, const Visitor& visit) {
    const std::string text = readTextFile(file, encoding);
    for (std::string_view line : splitAt(text, '\n')) {
        line = trimmed(line);
        if (!line.empty()) {
            const std::size_t gap = std::min(line.find_first_of(" \t,;"), line.size());
            visit(line, line.substr(0, gap), trimmed(line.substr(std::min(gap + 1, line.size()))));
        }
    }
}

/// A split as it is filled from files that may be about other data altogether.
class SplitReader {
public:
    SplitReader(const Recipe& parts, ListedItems& items)
        : choice_{parts, std::vector<std::optional<Split>>(items.size())}, items_(items) {}

    std::optional<SplitChoice> read(const DataSource& source) && {
        for (const RecipePart& part : choice_.parts) {
            for (const std::string& name : part.files) {
                readFileOf(part, recipeFile(name, source), source);
            }
        }
        const bool fits = matched_ > 0 && 2 * matched_ >= std::min(listed_, items_.size());
        return fits ? std::optional(std::move(choice_)) : std::nullopt;
    }

private:
    void readFileOf(const RecipePart& part, const fs::path& file, const DataSource& source) {
        if (part.container == Container::Lines) {
            forEachListed(
                file, part.encoding, [&](std::string_view line, std::string_view first, std::string_view) {
                    const bool isQuoted = line.size() > 2 && line.starts_with('"') && line.ends_with('"');
                    assign(splitCalled(part.splitIs), isQuoted ? line.substr(1, line.size() - 2) : line,
                           first);
                });
        } else if (part.container == Container::CubIndex) {
            // images.txt numbers the images, and this file marks those for training.
            std::map<std::string, std::string> nameOf;
            forEachListed(file.parent_path() / "images.txt", part.encoding,
                          [&](std::string_view, std::string_view number, std::string_view name) {
                              nameOf[std::string(number)] = name;
                          });
            forEachListed(
                file, part.encoding, [&](std::string_view, std::string_view number, std::string_view trains) {
                    assign(trains == "1" ? Split::Train : Split::Test, nameOf[std::string(number)], "");
                });
        } else {
            for (const Entry& entry : readPart(part, file, source, {}).entries) {
                assign(entry.item.split, entry.path, entry.item.id);
            }
        }
    }

    /// `otherName` is tried if `name` fits nothing.
    void assign(std::optional<Split> split, std::string_view name, std::string_view otherName) {
        if (!split) {
            return;
        }
        std::vector<std::size_t> found = items_.find(cleanPath(name));
        if (found.empty() && !otherName.empty()) {
            found = items_.find(cleanPath(otherName));
        }
        ++listed_;
        matched_ += found.empty() ? 0 : 1;
        for (const std::size_t index : found) {
            std::optional<Split>& held = choice_.splits[index];
            if (held && held != split) {
                choice_.findings.note(fmt::format("The split '{}' has some images in more than one part; "
                                                  "each stays in the one that is held out.",
                                                  choice_.name()));
            }
            held = std::max(held, split);
        }
    }

    SplitChoice choice_;
    ListedItems& items_;
    std::size_t listed_ = 0;
    std::size_t matched_ = 0;
};

/// A split that needs no further file.
SplitChoice ownSplit(const std::string& name, const Pairing& pairing) {
    SplitChoice choice{{{.gives = Gives::Split, .name = name}}};
    if (name != "annotations" && name != "file names" && name != "folders" && name != seededSplit) {
        throw InputError(fmt::format("a recipe's split '{}' names no files", name));
    }
    for (const Paired& one : pairing.items) {
        const std::string_view path = one.file;
        const std::string_view folders =
            folderOf(path.substr(path.empty() ? 0 : pairing.imageFolder.size() + 1));
        choice.splits.push_back(name == "annotations"  ? one.item.split
                                : name == "file names" ? one.splitOfFile
                                : name == "folders"    ? splitInName(folders.substr(0, folders.find('/')))
                                                       : std::nullopt);
    }
    return choice;
}

bool leavesTrainingImages(const SplitChoice& choice) {
    return std::ranges::any_of(choice.splits,
                               [](std::optional<Split> split) { return !split || split == Split::Train; });
}

} // namespace

std::optional<SplitChoice> readSplit(const Recipe& parts, const Pairing& pairing, const DataSource& source) {
    if (parts.front().files.empty()) {
        return ownSplit(parts.front().name, pairing);
    }
    ListedItems items(pairing.items);
    return SplitReader(parts, items).read(source);
}

std::vector<SplitChoice> splitChoices(const ProposedRecipe& proposed, const Pairing& pairing,
                                      const DataSource& source, const Job& job) {
    ListedItems items(pairing.items);
    std::vector<SplitChoice> choices;
    const auto addProposed = [&](std::span<const Recipe> splits) {
        for (const Recipe& parts : splits) {
            job.throwIfStopped();
            if (std::optional<SplitChoice> choice = SplitReader(parts, items).read(source)) {
                choices.push_back(std::move(*choice));
            }
        }
    };
    const auto addOwn = [&](const std::string& name, std::size_t fewestParts) {
        SplitChoice choice = ownSplit(name, pairing);
        std::set<std::optional<Split>> parts(choice.splits.begin(), choice.splits.end());
        parts.erase(std::nullopt);
        const bool divides = parts.size() >= fewestParts;
        if (divides) {
            choices.push_back(std::move(choice));
        }
        return divides;
    };
    addProposed(std::span(proposed.splits).first(proposed.askedSplits));
    if (choices.empty() && !source.splitFile.empty()) {
        throw InputError(source.splitFile,
                         "gives no split for these images: expected Karpathy's JSON, a table with a split "
                         "column, or lists named train, val and test");
    }
    const auto askedFor = std::ssize(choices);
    addOwn("annotations", 1);
    addProposed(std::span(proposed.splits).subspan(proposed.askedSplits));
    const bool isVizWiz =
        !proposed.recipe.empty() && formatNamed(proposed.recipe.front().name) == Format::VizWiz;
    if (!addOwn("file names", isVizWiz ? 1 : 2)) {
        addOwn("folders", 2);
    }
    addOwn(seededSplit, 0);
    std::stable_partition(choices.begin() + askedFor, choices.end(), leavesTrainingImages);
    std::set<std::string> names;
    std::erase_if(choices, [&](const SplitChoice& choice) { return !names.insert(choice.name()).second; });
    return choices;
}

void readClasses(const RecipePart& part, Pairing& pairing, const DataSource& source) {
    ListedItems items(pairing.items);
    for (const std::string& name : part.files) {
        const fs::path file = recipeFile(name, source);
        forEachListed(file, part.encoding, [&](std::string_view line, std::string_view, std::string_view) {
            for (const std::size_t index : items.find(cleanPath(line))) {
                pairing.items[index].item.label = file.stem();
            }
        });
    }
}

} // namespace crosscap
