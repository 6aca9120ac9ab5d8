#include "data/reading/annotations.h"

#include "data/reading/names.h"
#include "support/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace crosscap {
namespace {

constexpr std::string_view replacement = "\uFFFD";

/// A lone U+FFFD among ordinary spaces is more likely a lost letter.
bool hasLostItsSpaces(std::string_view text) {
    return text.find(replacement) != std::string_view::npos &&
           (text.find("\uFFFD\uFFFD") != std::string_view::npos || text.find(' ') == std::string_view::npos);
}

const std::string tooLong = fmt::format("captions above the limit of {} bytes", longestCaption);

} // namespace

std::string formatName(Format format) {
    constexpr std::array names{"text_c10 folders",
                               "COCO captions",
                               "VizWiz captions",
                               "Flickr token file",
                               "Karpathy JSON",
                               "TGIF",
                               "Hugging Face metadata",
                               "Kaggle Flickr30k table",
                               "table",
                               "JSON records",
                               "one text file per image",
                               "aligned text files",
                               "WebDataset shards",
                               "Parquet",
                               "COCO captions without file names",
                               "COCO results",
                               "sentences",
                               "split"};
    static_assert(names.size() == static_cast<std::size_t>(Format::SplitOnly) + 1);
    return names.at(static_cast<std::size_t>(format));
}

Format formatNamed(std::string_view name) {
    for (int number = 0; number <= static_cast<int>(Format::SplitOnly); ++number) {
        if (formatName(static_cast<Format>(number)) == name) {
            return static_cast<Format>(number);
        }
    }
    return Format::Table;
}

std::size_t Annotations::entryFor(std::string_view image, std::string_view folder) {
    std::string path = folder.empty() ? cleanPath(image) : cleanPath(folder) + '/' + cleanPath(image);
    // Two addresses that differ in their query alone are two pictures.
    const bool isWhole = isAddress(image);
    if (!isWhole && !entries.empty() && entries.back().path == path) {
        return entries.size() - 1;
    }
    const auto [found, added] =
        byPath_.try_emplace(isWhole ? std::string(trimmed(image)) : path, entries.size());
    if (added) {
        entries.push_back({{.image = std::string(trimmed(image))}, std::move(path)});
    }
    return found->second;
}

std::size_t Annotations::newEntry(std::string_view image) {
    byPath_[isAddress(image) ? std::string(trimmed(image)) : cleanPath(image)] = entries.size();
    entries.push_back({{.image = std::string(trimmed(image))}, cleanPath(image)});
    return entries.size() - 1;
}

void Annotations::addCaption(std::size_t entry, std::string_view text) {
    Item& item = entries[entry].item;
    std::string caption = hasLostItsSpaces(text) ? withSpacesMended(text) : std::string(text);
    if (trimmed(caption).empty() && !keepsBlanks) {
        findings.skip("captions that are empty or not text", item.image);
    } else if (caption.size() > longestCaption) {
        findings.skip(tooLong, item.image);
    } else {
        item.captions.push_back(std::move(caption));
    }
}

void Annotations::addSentence(std::string_view text, std::size_t line) {
    if (text.size() > longestCaption) {
        findings.skip(tooLong, place(line));
    } else if (!trimmed(text).empty()) {
        sentences.push_back(hasLostItsSpaces(text) ? withSpacesMended(text) : std::string(text));
    }
}

void Annotations::setSplit(std::size_t entry, std::string_view word) {
    std::optional<Split>& split = entries[entry].item.split;
    const std::optional<Split> given = splitCalled(word);
    if (split && given && split != given) {
        findings.note(file.filename().string() +
                      " puts some images in more than one split; each stays in the one that is held out.");
    }
    if (!given && !trimmed(word).empty()) {
        findings.skip("split names other than train, val and test",
                      fmt::format("'{}' for {}", word, entries[entry].item.image));
    }
    split = std::max(split, given);
}

bool Annotations::hasCaptions() const {
    return std::ranges::any_of(entries, [](const Entry& entry) { return !entry.item.captions.empty(); });
}

std::string Annotations::place(std::size_t number, std::string_view unit) const {
    return fmt::format("{}, {} {}", file.filename().string(), unit, number);
}

std::string withSpacesMended(std::string_view text) {
    std::string mended;
    for (std::size_t at = 0; (at = text.find(replacement)) != std::string_view::npos;) {
        mended += text.substr(0, at);
        text.remove_prefix(at + replacement.size());
        if (!mended.empty() && !mended.ends_with(' ') && !text.starts_with(' ')) {
            mended += ' ';
        }
    }
    return mended.append(text);
}

} // namespace crosscap
