#include "data/recipes/companions.h"

#include "data/containers/json_records.h"
#include "data/image.h"
#include "data/reading/listing.h"
#include "data/reading/sidecar_rule.h"
#include "data/recipes/part_reader.h"
#include "support/archive.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>

#include <map>
#include <ranges>

namespace crosscap {
namespace {

bool liesInClassFolder(std::string_view path, std::string_view textFolder) {
    return baseName(folderOf(folderOf(path))) == textFolder && extensionOf(path) == ".txt";
}

/// Those that are named after a picture, and those among them whose picture is missing.
PathList extractNamedFiles(PathList& texts, const NameIndex& images, PathList& json) {
    PathList named = extract(texts, [&](const std::string& path) {
        const std::string extension = extensionOf(path);
        return extension != ".tar" && extension != ".xlsx" &&
               !images.find(std::string_view(path).substr(0, path.size() - extension.size())).indices.empty();
    });
    json = extract(named, [](const std::string& path) { return extensionOf(path) == ".json"; });
    std::erase_if(named, std::not_fn(isSidecarName));

    // A text file without an image counts as an image's captions if its folder has such files, or many texts.
    constexpr std::size_t crowd = 20;
    std::map<std::string, std::size_t, std::less<>> weight;
    for (const std::string& path : named) {
        weight[std::string(folderOf(path))] = crowd;
    }
    for (const std::string& path : texts) {
        weight[std::string(folderOf(path))] += isSidecarName(path) ? 1 : 0;
    }
    const PathList orphans = extract(texts, [&](const std::string& path) {
        const bool isIndex =
            (isNamedForCaptions(path) || mentionsAny(baseName(path), {"classes", "images"})) &&
            baseName(path).find_first_of("0123456789") == std::string_view::npos;
        return isSidecarName(path) && !isIndex && weight.find(folderOf(path))->second >= crowd;
    });
    append(named, orphans);
    std::ranges::sort(named);
    return named;
}

Proposal sidecarsIn(const PathList& files, const Evidence& evidence, const Job& job) {
    const std::string_view classFolder = folderOf(files.front());
    const std::string_view textFolder = baseName(folderOf(classFolder));
    const bool byClass = textFolder == "text_c10" || textFolder == "text";
    std::string_view root = byClass ? folderOf(classFolder) : classFolder;
    std::set<std::string> extensions;
    for (const std::string& file : files) {
        while (!file.starts_with(root) || file[root.size()] != '/') {
            root = folderOf(root);
        }
        extensions.insert(extensionOf(file));
    }
    Proposal sidecars{
        root,
        byClass ? Format::TextC10 : Format::TextPerImage,
        {.container = Container::Sidecars,
         .encoding = evidence.rules == Rules::Release ? releaseEncoding : evidence.source.encoding,
         .extensions = {extensions.begin(), extensions.end()},
         .label = byClass ? "@folder" : ""}};
    Listing all;
    all.skipsSystemFolders = evidence.rules == Rules::Current;
    all.addAll(root, job);
    for (const std::string& other : all.texts) {
        if (extensions.contains(extensionOf(other)) && !std::ranges::binary_search(files, other)) {
            sidecars.part.except.push_back(recipeName(other, evidence.source));
        }
    }
    return sidecars;
}

Proposal plainSidecars(PathList files, const Evidence& evidence, const Job& job) {
    if (evidence.rules == Rules::Release) {
        return sidecarsIn(files, evidence, job);
    }
    const SidecarStyle style = chooseSidecars(files, evidence.source.encoding);
    Proposal sidecars = sidecarsIn(files, evidence, job);
    sidecars.part.wholeFile = style.wholeFile;
    if (style.txtHoldsTags) {
        sidecars.notes.emplace_back(
            "The .caption files were read, and not the .txt files beside them, which usually hold tags.");
    }
    if (style.wholeFile) {
        sidecars.notes.emplace_back("The text files are Markdown, so each was read as one caption.");
    }
    return sidecars;
}

/// The endings, such as ".txt" or ".en.txt", of the members that may hold a picture's captions, the likeliest
/// first. Each comes with its member's name.
std::vector<std::pair<std::string, std::string>> textsBeside(const TarFile& shard,
                                                             const std::string& picture) {
    const std::string key = sampleKey(picture);
    std::vector<std::pair<std::string, std::string>> texts;
    for (const std::string extension : {".caption", ".txt", ".json"}) {
        for (const std::string& stem : {picture.substr(0, picture.rfind('.')), key}) {
            if (shard.members().contains(stem + extension)) {
                texts.emplace_back(extension, stem + extension);
            }
        }
        const auto first = std::ssize(texts);
        for (auto member = shard.members().lower_bound(key + '.');
             member != shard.members().end() && member->first.starts_with(key + '.'); ++member) {
            if (member->first.ends_with(extension)) {
                texts.emplace_back(member->first.substr(key.size()), member->first);
            }
        }
        std::stable_partition(texts.begin() + first, texts.end(),
                              [](const auto& text) { return mentionsAny(text.first, {"caption"}); });
    }
    return texts;
}

std::vector<std::string> captionFieldsOf(std::string bytes, const fs::path& file, const Evidence& evidence) {
    const auto json =
        std::make_shared<JsonFile>(decodeText(std::move(bytes), file, evidence.source.encoding), file);
    return chooseCaptionFields(*jsonRecords(json, "", JsonShape::List), file, evidence);
}

struct LineFile {
    std::string path;
    std::size_t lines = 0;
    bool namesPictures = false;
};

std::optional<LineFile> lineFile(const std::string& path, const Evidence& evidence) {
    if (!fs::is_regular_file(path) || fs::file_size(path) > 256 * largestSidecar || !isTextFile(path)) {
        return std::nullopt;
    }
    const std::string text = readTextFile(path, evidence.source.encoding);
    const std::vector<std::string_view> lines =
        splitAt(std::string_view(text).substr(0, text.find_last_not_of('\n') + 1), '\n');
    const bool namesPictures = evidence.isPicture(lines.front()) && evidence.isPicture(lines.back());
    return namesPictures || looksLikeProse(lines.front())
               ? std::optional(LineFile{path, lines.size(), namesPictures})
               : std::nullopt;
}

} // namespace

bool isNamedForCaptions(std::string_view path) {
    return mentionsAny(baseName(path), {"caption", "annotation", "metadata", "dataset", "token", "split"}) ||
           splitInName(baseName(path));
}

std::vector<Proposal> proposeSidecars(PathList& texts, const Evidence& evidence, const Job& job) {
    PathList byClass =
        extract(texts, [](const std::string& path) { return liesInClassFolder(path, "text_c10"); });
    PathList json;
    PathList plain = extractNamedFiles(texts, evidence.pictures, json);
    std::ranges::sort(byClass);
    std::ranges::sort(json);
    std::vector<Proposal> proposals;
    while (!byClass.empty()) {
        const std::string root(folderOf(folderOf(byClass.front())));
        const bool asOne = evidence.rules == Rules::Release;
        proposals.push_back(sidecarsIn(
            extract(byClass,
                    [&](const std::string& path) { return asOne || folderOf(folderOf(path)) == root; }),
            evidence, job));
    }
    if (proposals.empty() && !plain.empty()) {
        proposals.push_back(plainSidecars(std::move(plain), evidence, job));
    } else if (proposals.empty() && !json.empty() && evidence.rules == Rules::Current &&
               fs::file_size(json.front()) <= largestSidecar) {
        if (auto fields = captionFieldsOf(readFile(json.front()), json.front(), evidence); !fields.empty()) {
            proposals.push_back(sidecarsIn(json, evidence, job));
            proposals.back().part.captions = std::move(fields);
        }
    }
    return proposals;
}

std::optional<Proposal> proposeShard(const fs::path& file, const Evidence& evidence) {
    const std::shared_ptr<const TarFile> shard = TarFile::open(file);
    const auto& members = shard->members();
    for (const std::string& name : members | std::views::keys | std::views::filter(hasImageExtension) |
                                       std::views::take(sampledRecords)) {
        for (const auto& [extension, member] : textsBeside(*shard, name)) {
            const auto text = members.find(member);
            const bool isJson = extension.ends_with(".json");
            if (text->second.size() > largestSidecar || (!isJson && !evidence.source.captionColumn.empty())) {
                continue;
            }
            RecipePart part{.container = Container::Shard,
                            .encoding = evidence.source.encoding,
                            .extensions = {extension}};
            if (isJson) {
                part.captions = captionFieldsOf(std::string(text->second), file / text->first, evidence);
            }
            if (!isJson || !part.captions.empty()) {
                return Proposal{file, Format::WebDataset, std::move(part)};
            }
        }
    }
    return std::nullopt;
}

std::vector<Proposal> proposeAligned(const PathList& files, const Evidence& evidence) {
    std::vector<LineFile> all;
    for (const std::string& path : files) {
        if (std::optional<LineFile> file = lineFile(path, evidence)) {
            all.push_back(std::move(*file));
        }
    }
    const std::string& language = evidence.source.captionColumn;
    std::vector<Proposal> proposals;
    for (const LineFile& list : all | std::views::filter(&LineFile::namesPictures)) {
        Proposal aligned{
            list.path,
            Format::AlignedLines,
            {.container = Container::Aligned, .encoding = evidence.source.encoding, .image = "1"}};
        std::set<std::string> endings;
        for (const LineFile& text : all) {
            // Equal length alone would pair any folder of sentences with a list of its pictures.
            const std::optional<Split> split = splitInName(baseName(text.path));
            if (!text.namesPictures && text.lines == list.lines && split &&
                split == splitInName(baseName(list.path)) &&
                (language.empty() || extensionOf(text.path) == '.' + language)) {
                endings.insert(extensionOf(text.path).erase(0, 1));
                aligned.part.alignedWith.push_back(recipeName(text.path, evidence.source));
                aligned.part.captions.push_back(std::to_string(aligned.part.alignedWith.size() + 1));
            }
        }
        if (const std::vector<std::string> names(endings.begin(), endings.end()); names.size() > 1) {
            throw AmbiguousColumns(
                list.path,
                fmt::format("has sentences in files that end in {}; name one ending as the caption column",
                            joined(names, " and ")),
                names);
        }
        if (!endings.empty()) {
            aligned.notes.emplace_back("The sentences were paired with the lists of pictures line by line.");
            proposals.push_back(std::move(aligned));
        }
    }
    return proposals;
}

} // namespace crosscap
