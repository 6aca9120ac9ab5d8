#include "data/recipes/proposer.h"

#include "data/features/formats.h"
#include "data/image.h"
#include "data/reading/listing.h"
#include "data/recipes/part_reader.h"
#include "data/recipes/split_proposals.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace crosscap {
namespace {

constexpr const char* secondFormat = "caption files in a second format, which can be given by name";

constexpr std::string_view expectedFormats =
    "expected COCO or Karpathy JSON, a token file, a table, a "
    "workbook, Parquet or JSON Lines with an image and a caption column, "
    "or one sentence on each line";

struct Fault {
    std::string file;
    std::string message;
    std::exception_ptr error;
};

class Proposer {
public:
    Proposer(const DataSource& source, Rules rules, const Job& job)
        : source_(source), job_(job), evidence_{source, result_.pictures, rules} {}

    ProposedRecipe propose() && {
        const bool isFolder = fs::is_directory(source_.path);
        if (!source_.images.empty()) {
            Listing listing;
            listing.skipsSystemFolders = isCurrent();
            listing.addAll(source_.images, job_);
            if (listing.images.empty()) {
                throw InputError(source_.images, "holds no image files");
            }
            indexPictures(std::move(listing.images));
        }
        if (isFolder) {
            lookIntoFolder();
        } else {
            lookAtFile();
        }
        Recipe captions;
        std::vector<fs::path> homeFolders{isFolder ? source_.path : source_.path.parent_path()};
        for (Proposal& file : captions_) {
            file.part.name = formatName(file.format);
            file.part.files = {recipeName(file.file, source_)};
            file.part.group = file.part.group.empty() ? source_.groupColumn : file.part.group;
            captions.push_back(file.part);
            homeFolders.push_back(file.file.parent_path());
            std::ranges::for_each(file.notes, [&](const std::string& note) { result_.findings.note(note); });
        }
        result_.recipe.insert(result_.recipe.begin(), captions.begin(), captions.end());
        if (std::optional<RecipePart> classes = proposeClasses(leftovers_, evidence_)) {
            result_.recipe.push_back(std::move(*classes));
        }
        if (!source_.splitFile.empty()) {
            result_.splits = proposeAskedSplits(evidence_, job_);
            result_.askedSplits = result_.splits.size();
        }
        std::ranges::move(proposeSplits(splitFiles_, leftovers_, homeFolders, evidence_),
                          std::back_inserter(result_.splits));
        if (isCurrent()) {
            markEdition();
            offerRepeatsAsSplit();
        }
        return std::move(result_);
    }

private:
    Evidence required() const { return {source_, result_.pictures, evidence_.rules, true}; }
    bool isCurrent() const { return evidence_.rules == Rules::Current; }
    std::string shortened(const std::string& path) const {
        return path.substr((source_.path / "").native().size());
    }

    /// Only on the parts where editions differ.
    void markEdition() {
        if (!source_.images.empty()) {
            result_.recipe.push_back({.gives = Gives::Pictures});
        }
        for (RecipePart& part : result_.recipe) {
            if (part.gives == Gives::Pictures || part.container == Container::Sidecars ||
                part.container == Container::Shard) {
                part.edition = currentEdition;
            }
        }
    }

    /// Beside a file of all captions, those that are named after splits give the published split.
    void offerRepeatsAsSplit() {
        Recipe parts;
        std::set<Split> splits;
        bool hasWholeList = false;
        for (const std::vector<Proposal>* files : {&captions_, &passedOver_}) {
            for (const Proposal& file : *files) {
                // The name of the data set's own folder is no file's split.
                const std::optional<Split> split =
                    splitOfFileName(file.file.lexically_relative(source_.path));
                hasWholeList = hasWholeList || !split;
                if (split && !file.givesSplit && !file.part.image.empty() &&
                    file.format < Format::CocoWithoutNames) {
                    RecipePart& part = parts.emplace_back(file.part);
                    part.gives = Gives::Split;
                    part.name = "caption files";
                    part.files = {recipeName(file.file, source_)};
                    part.captions.clear();
                    part.splitIs = splitWord(*split);
                    splits.insert(*split);
                }
            }
        }
        if (hasWholeList && splits.size() > 1) {
            result_.splits.push_back(std::move(parts));
        }
    }

    void indexPictures(PathList paths) {
        result_.pictures = {};
        for (std::string& path : paths) {
            result_.pictures.add(std::move(path));
        }
    }

    /// Unless the source names its own folder of images.
    void usePicturesOf(Listing& listing) {
        if (!source_.images.empty()) {
            return;
        }
        indexPictures(std::move(listing.images));
        std::erase_if(result_.recipe, [](const RecipePart& part) { return part.gives == Gives::Pictures; });
        for (const auto& [folder, levels] : listing.pictureFolders) {
            result_.recipe.push_back(
                {.gives = Gives::Pictures, .files = {recipeName(folder, source_)}, .depth = levels});
        }
    }

    void useOwnRegions() {
        if (source_.regions.empty()) {
            result_.recipe.push_back({.gives = Gives::Regions, .files = {"."}});
        }
    }

    void lookIntoFolder() {
        Listing listing;
        listing.skipsSystemFolders = isCurrent();
        listing.addAll(source_.path, job_);
        Listing near;
        if (listing.images.empty() && isAnnotationFolder(source_.path)) {
            near = listSurroundings(source_.path, {}, job_);
            std::erase_if(near.texts, [&](const std::string& path) {
                return path.starts_with((source_.path / "").native());
            });
            usePicturesOf(near);
        } else {
            listing.pictureFolders = {{source_.path, deepestFolder}};
            usePicturesOf(listing);
        }
        std::ranges::move(extract(listing.texts, isBottomUpTsv), std::back_inserter(listing.arrays));
        chooseCaptions(std::move(listing.texts), listing.strays);
        takeSplitsFrom(near.texts);
        judgeArrays(std::move(listing.arrays));
        for (const std::string& path : listing.strays) {
            result_.findings.skip("files that are neither images nor captions", shortened(path));
        }
        const bool hasRegions =
            !source_.regions.empty() || contains(result_.recipe, Gives::Regions, &RecipePart::gives);
        if (captions_.empty() && result_.pictures.size() == 0 && !hasRegions) {
            throw InputError(source_.path,
                             fmt::format("holds no images, and no captions: {}", expectedFormats));
        }
    }

    void judgeArrays(PathList arrays) {
        if (const PathList lists = extract(arrays, isIdList); !lists.empty()) {
            result_.findings.note(
                fmt::format("Lists such as {} were not read. Give Karpathy's JSON as the split file.",
                            baseName(lists.front())));
        }
        if (arrays.empty() || !source_.regions.empty()) {
            return;
        }
        if (result_.pictures.size() > 0) {
            result_.findings.note(fmt::format("The images are used, and not {} or other arrays. To use "
                                              "precomputed features, give their place as the regions.",
                                              shortened(arrays.front())));
        } else if (arrays.front().ends_with("_ims.npy") && isCurrent()) {
            throw InputError(
                arrays.front(),
                "stacks the features of many images without their names. Save one .npy file for each image, "
                "and the captions in a table that names those");
        } else {
            useOwnRegions();
        }
    }

    void chooseCaptions(PathList texts, PathList& strays) {
        const std::size_t allTexts = texts.size();
        std::vector<Proposal> sidecars = proposeSidecars(texts, evidence_, job_);
        std::vector<Proposal> files;
        std::vector<Fault> faults;
        for (std::size_t index = 0; index < texts.size(); ++index) {
            job_.advance("Reading annotations", static_cast<std::int64_t>(index), std::ssize(texts));
            try {
                const std::vector<Proposal> found = proposeAny(texts[index], evidence_);
                append(files, found);
                if (found.empty()) {
                    leftovers_.push_back(texts[index]);
                }
            } catch (const InputError& error) {
                faults.push_back({texts[index], error.what(), std::current_exception()});
            }
        }
        if (isCurrent() && !sidecars.empty()) {
            passOverSingleRecords(files, allTexts - texts.size());
        }
        const auto outranks = [](const Proposal& file) { return file.format < Format::TextPerImage; };
        if (!sidecars.empty() &&
            (sidecars.front().format == Format::TextC10 || std::ranges::none_of(files, outranks))) {
            std::ranges::move(sidecars, std::back_inserter(files));
        } else if (!sidecars.empty()) {
            result_.findings.note(
                fmt::format("The {} files beside the pictures were not read, since {} is there. To read "
                            "them, move that away.",
                            joined(sidecars.front().part.extensions, " and "),
                            std::ranges::min(files, {}, &Proposal::format).file.filename().string()));
        }
        keepFirstFormat(std::move(files));
        judgeFaults(faults);
        if (captions_.empty() && isCurrent() && result_.pictures.size() > 0) {
            takeAligned(strays);
        }
        if (captions_.empty()) {
            takeSentences();
        }
        if (isCurrent() && !source_.merge) {
            refuseSeveralDataSets();
        }
    }

    /// A photo service's JSON for each picture is no list of captions, and goes after as many text files.
    void passOverSingleRecords(std::vector<Proposal>& files, std::size_t sidecars) {
        const auto isOfOnePicture = [](const Proposal& file) { return file.sampledImages.size() == 1; };
        if (files.size() > 1 && files.size() <= sidecars && std::ranges::all_of(files, isOfOnePicture)) {
            for (const Proposal& file : std::exchange(files, {})) {
                result_.findings.skip(secondFormat, file.file.filename().string());
            }
        }
    }

    std::vector<Proposal> proposeAny(const fs::path& file, const Evidence& evidence) const {
        if (extensionOf(file.string()) != ".tar" || !isCurrent()) {
            return proposeFile(file, evidence);
        }
        std::optional<Proposal> shard = proposeShard(file, evidence);
        return shard ? std::vector{std::move(*shard)} : std::vector<Proposal>();
    }

    /// The files of other formats are kept only for their splits.
    void keepFirstFormat(std::vector<Proposal> files) {
        std::ranges::stable_sort(files, {}, [&](const Proposal& file) {
            // The shorter name first: Flickr8k.token.txt, not Flickr8k.lemma.token.txt.
            const std::string name = file.file.filename();
            return std::tuple(file.format, isCurrent() && !mentionsAny(name, {"caption"}), name.size());
        });
        for (Proposal& file : files) {
            if (file.format != Format::SplitOnly &&
                (captions_.empty() || file.format == captions_.front().format)) {
                captions_.push_back(std::move(file));
            } else if (file.givesSplit) {
                splitFiles_.push_back(std::move(file));
            } else {
                result_.findings.skip(secondFormat, file.file.filename().string());
                passedOver_.push_back(std::move(file));
            }
        }
    }

    /// A broken file stops the import unless it is plainly not part of the data set.
    void judgeFaults(const std::vector<Fault>& faults) {
        for (const Fault& fault : faults) {
            const auto isItsSibling = [&](const Proposal& file) {
                return file.file.parent_path() == folderOf(fault.file) &&
                       extensionOf(file.file.string()) == extensionOf(fault.file);
            };
            const bool isCopy =
                extensionOf(fault.file) == ".parquet"; // img2dataset writes one beside each shard
            if (captions_.empty() || (isNamedForCaptions(fault.file) && !isCopy) ||
                std::ranges::any_of(captions_, isItsSibling)) {
                std::rethrow_exception(fault.error);
            }
            result_.findings.skip("other files that cannot be read", fault.message);
        }
    }

    void takeAligned(PathList& strays) {
        // Their names end in a language, as in train.de.
        const auto isOfSplit = [](const std::string& path) {
            return splitInName(baseName(path)).has_value();
        };
        PathList files = leftovers_;
        std::ranges::copy_if(strays, std::back_inserter(files), isOfSplit);
        std::erase_if(files, std::not_fn(isOfSplit));
        captions_ = proposeAligned(files, evidence_);
        if (!captions_.empty()) {
            std::erase_if(strays, isOfSplit);
        }
    }

    void takeSentences() {
        PathList unread;
        for (const std::string& path : leftovers_) {
            if (std::optional<Proposal> sentences = proposeLines(path, evidence_)) {
                captions_.push_back(std::move(*sentences));
                continue;
            }
            const std::string extension = extensionOf(path);
            if (extension == ".csv" || extension == ".tsv" || extension == ".jsonl" || extension == ".xlsx" ||
                extension == ".parquet") {
                proposeFile(path, required()); // throws with what the table lacks
            }
            if (!splitInName(baseName(path))) {
                unread.emplace_back(baseName(path));
            }
        }
        if (std::ranges::count(captions_, Format::Sentences, &Proposal::format) < std::ssize(captions_)) {
            keepFirstFormat(std::exchange(captions_, {}));
            std::erase_if(leftovers_, [&](const std::string& path) {
                return contains(captions_, fs::path(path), &Proposal::file);
            });
        }
        if (captions_.empty() && !unread.empty()) {
            result_.findings.note(fmt::format("No captions were recognised in {}.", someOf(unread)));
        }
    }

    /// Subfolders that each have their own captions and their own pictures, and are no splits.
    void refuseSeveralDataSets() const {
        const auto subfolderOf = [&](const std::string& path) {
            const bool inside = path.starts_with((source_.path / "").native());
            const std::size_t slash = inside ? shortened(path).find('/') : std::string::npos;
            return slash == std::string::npos ? std::string() : shortened(path).substr(0, slash);
        };
        std::set<std::string> withPictures;
        for (std::size_t index = 0; index < result_.pictures.size(); ++index) {
            withPictures.insert(subfolderOf(result_.pictures.path(index)));
        }
        std::set<std::string> names;
        for (const std::vector<Proposal>* files : {&captions_, &splitFiles_, &passedOver_}) {
            for (const Proposal& file : *files) {
                const std::string name = subfolderOf(file.file);
                if (!name.empty() && file.format < Format::Sentences && file.format != Format::WebDataset &&
                    (withPictures.contains(name) || !file.part.embedded.empty()) && !splitInName(name)) {
                    names.insert(name);
                }
            }
        }
        if (names.size() > 1) {
            std::vector<fs::path> folders;
            std::ranges::transform(names, std::back_inserter(folders),
                                   [&](const std::string& name) { return source_.path / name; });
            throw SeveralDataSets(source_.path,
                                  fmt::format("holds several data sets: {}. Add each of these folders as a "
                                              "domain of its own, or read them as one with --merge",
                                              someOf({names.begin(), names.end()})),
                                  std::move(folders));
        }
    }

    /// Files that were not pointed at may supply a split, and cannot stop the import.
    void takeSplitsFrom(const PathList& nearby) {
        const DataSource withoutColumns{.encoding = source_.encoding};
        for (const std::string& path : nearby) {
            if (path == source_.path.native()) {
                continue;
            }
            std::vector<Proposal> found;
            try {
                if (mentionsAny(baseName(path), {"split", "karpathy", "dataset_"})) {
                    found = proposeFile(path, {withoutColumns, result_.pictures, evidence_.rules});
                }
            } catch (const InputError& error) {
                result_.findings.skip("other files that cannot be read", error.what());
            }
            if (!found.empty() && found.front().givesSplit) {
                splitFiles_.push_back(std::move(found.front()));
            } else {
                leftovers_.push_back(path);
            }
        }
    }

    void lookAtFile() {
        const fs::path& file = source_.path;
        if (hasImageExtension(file.native())) {
            throw InputError(file, "is one picture; give its folder or its caption file");
        }
        if (isBottomUpTsv(file) || isHdf5(file)) {
            useOwnRegions();
            return;
        }
        job_.advance("Reading annotations", 0, 1);
        Listing near = listSurroundings(file.parent_path(), {}, job_);
        usePicturesOf(near);
        std::vector<Proposal> found = proposeAny(file, required());
        if (std::optional<Proposal> sentences =
                found.empty() ? proposeLines(file, evidence_) : std::nullopt) {
            found.push_back(std::move(*sentences));
        }
        keepFirstFormat(found);
        if (captions_.empty()) {
            throw InputError(
                file, !found.empty()
                          ? "holds a split and no captions; give it as the split file of a data set"
                      : fs::file_size(file) == 0 ? "is empty"
                                                 : fmt::format("holds no captions: {}", expectedFormats));
        }
        if (captions_.front().format == Format::Sentences || captions_.front().format == Format::WebDataset ||
            !captions_.front().part.embedded.empty()) {
            near = {}; // pictures that happen to lie near are not its images
            usePicturesOf(near);
        } else if (const std::set<std::string> named = namedFolders(); !named.empty()) {
            near = listSurroundings(file.parent_path(), named, job_);
            usePicturesOf(near);
        }
        takeSplitsFrom(near.texts);
    }

    /// The folders with which the names of its images begin.
    std::set<std::string> namedFolders() const {
        std::set<std::string> folders;
        const Proposal& file = captions_.front();
        if (std::ranges::none_of(file.sampledImages, [](const std::string& name) {
                return !isAddress(name) && cleanPath(name).find('/') != std::string::npos;
            })) {
            return folders;
        }
        for (const Entry& entry : readPart(file.part, file.file, source_, {.job = job_}).entries) {
            folders.insert(entry.path.substr(0, entry.path.find('/')));
        }
        return folders;
    }

    const DataSource& source_;
    const Job& job_;
    ProposedRecipe result_;
    Evidence evidence_;
    std::vector<Proposal> captions_; ///< of one format
    std::vector<Proposal> splitFiles_;
    std::vector<Proposal> passedOver_; ///< in other formats
    PathList leftovers_;               ///< the other text files, among which split lists may be
};

} // namespace

ProposedRecipe proposeRecipe(const DataSource& source, Rules rules, const Job& job) {
    return Proposer(source, rules, job).propose();
}

} // namespace crosscap
