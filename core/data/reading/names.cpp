#include "data/reading/names.h"

#include "data/image.h"
#include "support/hash.h"
#include "support/strings.h"
#include "text/characters.h"

#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

namespace crosscap {
namespace {

constexpr std::string_view digits = "0123456789";

bool isAscii(unsigned char byte) {
    return byte < 0x80;
}

std::string lowerNormalised(std::string_view name, decltype(&utf8proc_NFC) normalise) {
    if (std::ranges::all_of(name, isAscii)) {
        return lowerAscii(name);
    }
    const std::string text(name);
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> composed(
        normalise(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
    return composed ? lowerCase(reinterpret_cast<const char*>(composed.get())) : lowerAscii(name);
}

bool isNumber(std::string_view text) {
    return !text.empty() && text.find_first_not_of(digits) == std::string_view::npos;
}

std::string_view withoutImageExtension(std::string_view name) {
    return hasImageExtension(name) ? name.substr(0, name.rfind('.')) : name;
}

/// The parts of a name that lookups compare, folded.
struct NameParts {
    explicit NameParts(std::string_view path)
        : base(foldedName(baseName(path))), stem(withoutImageExtension(base)) {}

    std::string base;
    std::string stem;

    /// "coco_val2014_000000000042", "000000000042" and "42" are one image.
    std::string_view key() const {
        std::string_view number = stem;
        if (number.starts_with("coco_")) {
            number.remove_prefix(number.rfind('_') + 1);
        }
        return isNumber(number) ? number.substr(std::min(number.find_first_not_of('0'), number.size() - 1))
                                : std::string_view(stem);
    }

    /// Leading zeros tell other data sets' files apart: 01.jpg is not 1.jpg.
    bool isIdOrCocoName() const { return stem.size() == base.size() || stem.size() >= 12; }
};

std::uint64_t folderHash(std::string_view path) {
    return hash64(foldedName(baseName(folderOf(path))));
}

/// How well `path` fits `name`, which has the same key; 0 for not at all.
int fit(std::string_view name, const NameParts& wanted, std::string_view path) {
    int quality = 4;
    if (baseName(name) != baseName(path)) {
        const NameParts found(path);
        if (wanted.stem != found.stem && !wanted.isIdOrCocoName() && !found.isIdOrCocoName()) {
            return 0;
        }
        quality = wanted.base == found.base ? 3 : wanted.stem == found.stem ? 2 : 1;
    }
    name = folderOf(name);
    path = folderOf(path);
    while (!name.empty() && foldedName(baseName(name)) == foldedName(baseName(path))) {
        quality += 4;
        name = folderOf(name);
        path = folderOf(path);
    }
    return quality;
}

} // namespace

std::string_view baseName(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view folderOf(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string extensionOf(std::string_view path) {
    const std::string_view name = baseName(path);
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? "" : lowerAscii(name.substr(dot));
}

std::string cleanPath(std::string_view written) {
    written = trimmed(written);
    if (written.find("://") != std::string_view::npos) {
        written = written.substr(0, written.find('?'));
    }
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    while (path.starts_with("./")) {
        path.erase(0, 2);
    }
    return path;
}

std::string_view withoutCaptionNumber(std::string_view name) {
    const std::size_t mark = name.rfind('#');
    if (mark == std::string_view::npos || !isNumber(name.substr(mark + 1))) {
        return name;
    }
    name = name.substr(0, mark);
    const std::string_view untagged = name.substr(0, name.rfind('#'));
    return !hasImageExtension(name) && hasImageExtension(untagged) ? untagged : name;
}

std::string_view withoutUploadHash(std::string_view name) {
    constexpr std::size_t hashLength = 8;
    const std::string_view file = baseName(name);
    const bool hasHash = file.find_first_not_of("0123456789abcdef") == hashLength && file[hashLength] == '-';
    return hasHash ? file.substr(hashLength + 1) : name;
}

bool isAddress(std::string_view name) {
    name = trimmed(name);
    return name.starts_with("http://") || name.starts_with("https://");
}

bool looksLikeImage(std::string_view cell) {
    return hasImageExtension(cleanPath(withoutCaptionNumber(trimmed(cell))));
}

std::string nameKey(std::string_view name) {
    // The compatibility form turns no-break spaces and full-width letters into plain ones.
    std::string key = lowerNormalised(name, utf8proc_NFKC);
    std::erase_if(key, [](unsigned char byte) { return isAscii(byte) && std::isalnum(byte) == 0; });
    return key;
}

bool mentionsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
    const std::string lower = lowerAscii(text);
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return lower.find(part) != std::string_view::npos; });
}

std::optional<Split> splitCalled(std::string_view word) {
    const std::string key = nameKey(word);
    if (key == "train" || key == "training" || key == "restval" || key == "trainval") {
        return Split::Train;
    }
    if (key == "val" || key == "valid" || key == "validation" || key == "dev") {
        return Split::Val;
    }
    return key == "test" || key == "testing" ? std::optional(Split::Test) : std::nullopt;
}

std::string splitWord(Split split) {
    return split == Split::Train ? "train" : split == Split::Val ? "val" : "test";
}

std::optional<Split> splitInName(std::string_view name) {
    std::string words = lowerAscii(name);
    std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
    std::set<Split> found;
    for (std::string_view word : splitAt(words, ' ')) {
        for (const std::string_view ending : {"images", "classes", "ids", "set", "list"}) {
            word.remove_suffix(word.ends_with(ending) ? ending.size() : 0);
        }
        // A list named trainval repeats two others.
        if (const auto split = word == "trainval" ? std::nullopt : splitCalled(word)) {
            found.insert(*split);
        }
    }
    return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

std::optional<Split> splitOfFileName(const fs::path& file) {
    const std::optional<Split> named = splitInName(file.filename().string());
    return named ? named : splitInName(file.parent_path().filename().string());
}

std::string foldedName(std::string_view name) {
    return lowerNormalised(name, utf8proc_NFC);
}

void NameIndex::add(std::string path) {
    const NameParts parts(path);
    byStem_.emplace(hash64(parts.key()), paths_.size());
    if (!folderOf(path).empty()) {
        const std::uint64_t folder = folderHash(path);
        folders_.insert(folder);
        byFolderAndStem_.emplace(hash64(parts.key(), folder), paths_.size());
    }
    paths_.push_back(std::move(path));
}

NameIndex::Match NameIndex::find(std::string_view name) const {
    const NameParts wanted(name);
    // Where the folder that a name gives exists, a namesake in another folder is another picture.
    const bool inFolder = !folderOf(name).empty() && folders_.contains(folderHash(name));
    const auto [first, last] = inFolder ? byFolderAndStem_.equal_range(hash64(wanted.key(), folderHash(name)))
                                        : byStem_.equal_range(hash64(wanted.key()));
    Match best;
    for (auto candidate = first; candidate != last; ++candidate) {
        const int quality = fit(name, wanted, paths_[candidate->second]);
        if (quality > best.quality) {
            best = {{candidate->second}, quality};
        } else if (quality > 0 && quality == best.quality) {
            best.indices.push_back(candidate->second);
        }
    }
    std::ranges::sort(best.indices);
    return best;
}

} // namespace crosscap
