// Captions that lie in a file for each image.
#include "data/containers/json_records.h"
#include "data/image.h"
#include "data/reading/listing.h"
#include "data/reading/names.h"
#include "data/reading/sidecar_rule.h"
#include "data/recipes/part_reader.h"
#include "support/archive.h"
#include "support/parallel.h"
#include "support/text_file.h"

#include <algorithm>
#include <atomic>
#include <ranges>

namespace crosscap {
namespace {

/// Of JSON if the part names fields, and else of plain text.
Values sidecarCaptions(std::string bytes, const fs::path& file, const RecipePart& part) {
    std::string text = decodeText(std::move(bytes), file, part.encoding);
    if (part.captions.empty()) {
        return captionsInSidecar(text, part.wholeFile);
    }
    Values captions;
    Findings none;
    jsonRecords(std::make_shared<JsonFile>(std::move(text), file), "", JsonShape::List)
        ->read(
            part.captions,
            [&](const Row& row, std::size_t) {
                std::ranges::copy(row | std::views::join, std::back_inserter(captions));
                return true;
            },
            none);
    return captions;
}

/// Such as 0001.seg.png, of which the sample's caption does not speak.
bool isMaskInShard(const std::string& name) {
    return mentionsAny(name.substr(sampleKey(name).size()),
                       {"mask", "seg", "depth", "label", "thumb", "normal"});
}

bool hasExtensionOf(const RecipePart& part, std::string_view path) {
    return contains(part.extensions, extensionOf(path));
}

} // namespace

Annotations readSidecars(const RecipePart& part, const fs::path& folder, const DataSource& source,
                         const Job& job) {
    Listing listing;
    listing.skipsSystemFolders = part.edition > 1;
    listing.addAll(folder, job);
    std::set<std::string> others;
    for (const std::string& name : part.except) {
        others.insert(recipeFile(name, source));
    }
    std::vector<std::string>& files = listing.texts;
    std::erase_if(
        files, [&](const std::string& file) { return !hasExtensionOf(part, file) || others.contains(file); });
    std::ranges::sort(files);

    std::vector<Values> captions(files.size());
    std::vector<std::string> faults(files.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(files.size(), [&](std::size_t index) {
        job.advance("Reading captions", done++, std::ssize(files));
        try {
            captions[index] = sidecarCaptions(readFile(files[index], largestSidecar), files[index], part);
        } catch (const WrongEncoding&) {
            throw; // the others may be in that encoding too, and only happen to be valid
        } catch (const InputError& error) {
            faults[index] = error.what();
        }
    });
    Annotations result(folder, formatNamed(part.name));
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (!faults[index].empty()) {
            result.findings.skip("caption files that cannot be read", faults[index]);
            continue;
        }
        const std::string_view name = std::string_view(files[index]).substr(folder.native().size() + 1);
        const std::size_t entry = result.entryFor(name.substr(0, name.rfind('.')));
        result.entries[entry].item.label = part.label.empty() ? "" : baseName(folderOf(name));
        for (const std::string& caption : captions[index]) {
            result.addCaption(entry, caption);
        }
    }
    return result;
}

std::string sampleKey(const std::string& member) {
    return member.substr(0, member.find('.', member.size() - baseName(member).size()));
}

Annotations readShard(const RecipePart& part, const fs::path& file) {
    const std::shared_ptr<const TarFile> shard = TarFile::open(file);
    Annotations result(file, Format::WebDataset);
    for (const auto& [name, picture] : shard->members()) {
        if (!hasImageExtension(name) || baseName(name).starts_with('.')) {
            continue;
        }
        const std::size_t entry = result.entryFor(name);
        result.entries[entry].item.file = file / name;
        for (const std::string& extension : part.extensions) {
            auto text = shard->members().find(name.substr(0, name.rfind('.')) + extension);
            if (text == shard->members().end() && part.edition > 1 && !isMaskInShard(name)) {
                text = shard->members().find(sampleKey(name) + extension);
            }
            if (text == shard->members().end()) {
                continue;
            }
            if (text->second.size() > largestSidecar) {
                result.findings.skip("caption files that cannot be read",
                                     text->first + ": is above the limit of 1 MiB");
                continue;
            }
            for (const std::string& caption :
                 sidecarCaptions(std::string(text->second), file / text->first, part)) {
                result.addCaption(entry, caption);
            }
        }
    }
    return result;
}

} // namespace crosscap
