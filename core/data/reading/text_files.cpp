#include "data/image.h"
#include "data/reading/columns.h"
#include "data/reading/names.h"
#include "data/reading/readers.h"
#include "support/parallel.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

namespace crosscap {
namespace {

constexpr std::size_t glance = std::size_t{64} << 10U;

/// Enough of a decoding to look for ASCII words: no byte order mark, and no zero bytes of UTF-16.
std::string roughText(std::string_view bytes) {
    std::string text(bytes.substr(std::min(bytes.find_first_not_of("\xEF\xBB\xBF\xFE\xFF"), bytes.size())));
    std::erase(text, '\0');
    return text;
}

/// Spares a folder's other large files, such as COCO's instances, from being parsed.
bool mayHoldCaptions(const fs::path& file) {
    const MappedFile mapped(file);
    const std::string_view bytes = mapped.bytes();
    if (bytes.size() < 16 * glance) {
        return true;
    }
    const std::string head = roughText(bytes.substr(0, glance));
    const std::string ends = head + roughText(bytes.substr(bytes.size() - glance));
    if (mentionsAny(ends, {"caption", "sentence", "\"train\""})) {
        return true;
    }
    return !mentionsAny(ends, {"\"bbox\"", "\"categories\""}) &&
           mentionsAny(head, {".jp", ".png", ".gif", ".webp", ".bmp", ".tif", "text", "comment", "image"});
}

struct TokenLine {
    std::string_view image;
    std::string_view caption;
};

/// With a tab after the name, only a numbered name makes a token line; the rest are rows of a table.
std::optional<TokenLine> tokenLine(std::string_view line) {
    const std::size_t tab = line.find('\t');
    const std::size_t gap = tab != std::string_view::npos ? tab : std::min(line.find(' '), line.size());
    const std::string_view name = trimmed(line.substr(0, gap));
    const std::string_view image = withoutCaptionNumber(name);
    const bool numbered = image != name;
    if (image.empty() || name.starts_with('"') ||
        (tab == std::string_view::npos && name.find_first_of(",;|") != std::string_view::npos) ||
        (!numbered && (tab != std::string_view::npos || !hasImageExtension(image)))) {
        return std::nullopt;
    }
    std::string_view caption = line.substr(std::min(line.find_first_not_of(" \t", gap), line.size()));
    caption = caption.substr(0, caption.find_last_not_of('\t') + 1);
    return TokenLine{image, caption};
}

template <class Visitor>
void forEachLine(std::string_view text, std::size_t limit, const Visitor& visit) {
    for (std::size_t number = 1; !text.empty() && limit > 0; ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (!trimmed(line).empty()) {
            visit(line, number);
            --limit;
        }
    }
}

} // namespace

bool isTextFile(const fs::path& file) {
    const MappedFile mapped(file);
    const std::string_view head = mapped.bytes().substr(0, glance);
    if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF")) {
        return true;
    }
    const std::string text = roughText(head);
    const auto controls =
        std::ranges::count_if(text, [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0; });
    return 3 * text.size() + 9 >= head.size() && 50 * controls <= std::ssize(text) + 50;
}

std::optional<Annotations> readAnnotations(const fs::path& file, const DataSource& source, bool required) {
    const bool matters = required || mentionsAny(file.filename().string(), {"caption", "metadata"});
    if (std::error_code reportedOnOpening;
        matters && fs::is_regular_file(file, reportedOnOpening) && fs::file_size(file) > defaultFileLimit) {
        throw InputError(
            file, fmt::format("has {} bytes, above the limit of {}", fs::file_size(file), defaultFileLimit));
    }
    if (!isTextFile(file) || (!required && !mayHoldCaptions(file))) {
        return std::nullopt;
    }
    std::string text = readTextFile(file);
    const std::string_view start = trimmed(text).substr(0, glance);
    if (start.empty()) {
        return std::nullopt;
    }
    const bool opensJson = start.starts_with('{') ||
                           (start.starts_with('[') && trimmed(start.substr(1)).find_first_of("{[\"") == 0);
    if (opensJson || extensionOf(file.string()).starts_with(".json")) {
        return readJson(std::move(text), file, source, required);
    }
    if (source.imageColumn.empty() && source.captionColumn.empty()) {
        if (std::optional<Annotations> tokens = readTokenFile(text, file)) {
            return tokens;
        }
    }
    return readTable(text, file, source, required);
}

std::optional<Annotations> readTokenFile(std::string_view text, const fs::path& file) {
    int balance = 0;
    bool hasProse = false;
    forEachLine(text, sampledRows, [&](std::string_view line, std::size_t) {
        const std::optional<TokenLine> parsed = tokenLine(line);
        // Further tabs in most lines are further columns of a table.
        balance += parsed && parsed->caption.find('\t') == std::string_view::npos ? 1 : -1;
        hasProse = hasProse || (parsed && looksLikeProse(parsed->caption));
    });
    if (balance <= 0 || !hasProse) {
        return std::nullopt;
    }
    Annotations tokens(file, Format::FlickrTokens);
    forEachLine(text, std::string_view::npos, [&](std::string_view line, std::size_t number) {
        if (const std::optional<TokenLine> parsed = tokenLine(line)) {
            tokens.addCaption(tokens.entryFor(parsed->image), parsed->caption);
        } else {
            tokens.findings.skip("lines that are not an image name and a caption", tokens.place(number));
        }
    });
    return tokens;
}

std::optional<Annotations> readSentences(const fs::path& file) {
    if (!isTextFile(file) || extensionOf(file.string()).starts_with(".json")) {
        return std::nullopt;
    }
    const std::string text = readTextFile(file);
    int balance = 0;
    forEachLine(text, sampledRows, [&](std::string_view line, std::size_t) {
        const bool isSentence = looksLikeProse(withSpacesMended(trimmed(line))) &&
                                !mentionsAny(line, {".jpg", ".jpeg", ".png", ".gif", "{", "</"});
        balance += isSentence ? 1 : -1;
    });
    if (balance <= 0) {
        return std::nullopt;
    }
    Annotations list(file, Format::Sentences);
    forEachLine(text, std::string_view::npos,
                [&](std::string_view line, std::size_t number) { list.addSentence(line, number); });
    return list;
}

Annotations readTextFolder(const std::vector<std::string>& files, const Job& job) {
    constexpr std::uintmax_t largest = 1U << 20U;
    std::vector<std::string> texts(files.size());
    std::vector<std::string> faults(files.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(files.size(), [&](std::size_t index) {
        job.advance("Reading captions", done++, std::ssize(files));
        try {
            texts[index] = readTextFile(files[index], largest);
        } catch (const InputError& error) {
            faults[index] = error.what();
        }
    });

    const std::string_view classFolder = folderOf(files.front());
    const std::string_view textFolder = baseName(folderOf(classFolder));
    const bool byClass = textFolder == "text_c10" || textFolder == "text";
    std::string_view root = byClass ? folderOf(classFolder) : classFolder;
    for (const std::string& file : files) {
        while (!file.starts_with(root) || file[root.size()] != '/') {
            root = folderOf(root);
        }
    }
    Annotations folder(root, byClass ? Format::TextC10 : Format::TextPerImage);
    for (std::size_t index = 0; index < files.size(); ++index) {
        if (!faults[index].empty()) {
            folder.findings.skip("caption files that cannot be read", faults[index]);
            continue;
        }
        const std::string_view name = std::string_view(files[index]).substr(root.size() + 1);
        const std::size_t entry = folder.entryFor(name.substr(0, name.rfind('.')));
        folder.entries[entry].item.label = byClass ? baseName(folderOf(name)) : "";
        forEachLine(texts[index], std::string_view::npos, [&](std::string_view line, std::size_t) {
            folder.addCaption(entry, withSpacesMended(line));
        });
    }
    return folder;
}

} // namespace crosscap
