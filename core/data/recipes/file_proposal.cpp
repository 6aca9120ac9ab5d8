// From one file to the container that holds its records.
#include "data/recipes/file_proposal.h"

#include "data/containers/json_file.h"
#include "data/image.h"
#include "support/text_file.h"

#include <fmt/core.h>

#include <algorithm>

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

/// Whether most of the first lines pass `test`.
template <class Test>
bool mostLines(std::string_view text, const Test& test) {
    int balance = 0;
    for (std::size_t seen = 0; !text.empty() && seen < sampledRecords;) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (!trimmed(line).empty()) {
            balance += test(line) ? 1 : -1;
            ++seen;
        }
    }
    return balance > 0;
}

Proposal asTokens(Proposal draft) {
    draft.format = Format::FlickrTokens;
    draft.part.container = Container::Tokens;
    draft.part.image = "1";
    draft.part.captions = {"2"};
    return draft;
}

/// An id and a caption, with no header.
Proposal asTwoColumns(char separator, Proposal draft) {
    draft = asTokens(std::move(draft));
    draft.format = Format::Table;
    draft.part.container = Container::Delimited;
    draft.part.separator = separator;
    draft.part.grid = {.columns = 2};
    draft.part.restIsCaption = true;
    draft.sampledImages.clear();
    return draft;
}

/// Lines of "NAME#0" or a picture's name, white space and a caption.
std::optional<Proposal> proposeTokens(std::string_view text, Proposal draft) {
    bool hasProse = false;
    const bool fits = mostLines(text, [&](std::string_view line) {
        const std::size_t tab = line.find('\t');
        const bool hasTab = tab != std::string_view::npos;
        const std::size_t gap = hasTab ? tab : std::min(line.find(' '), line.size());
        const std::string_view name = trimmed(line.substr(0, gap));
        const std::string_view caption = trimmed(line.substr(gap));
        // With a tab after it, only a numbered name makes a token line; the rest are rows of a table.
        const bool named = withoutCaptionNumber(name) != name || (!hasTab && hasImageExtension(name));
        if (!named || name.starts_with('"') ||
            (!hasTab && name.find_first_of(",;|") != std::string_view::npos)) {
            return false;
        }
        hasProse = hasProse || looksLikeProse(caption);
        draft.sampledImages.emplace_back(name);
        return caption.find('\t') == std::string_view::npos;
    });
    return fits && hasProse ? std::optional(asTokens(std::move(draft))) : std::nullopt;
}

/// The same with ids that have no extension. Many a data set's index has that shape, so this is tried only on
/// what would else be taken for sentences.
std::optional<Proposal> proposeBareIds(std::string_view text, Proposal draft, const Evidence& evidence) {
    const bool fits = mostLines(text, [&](std::string_view line) {
        line = trimmed(line);
        const std::size_t gap =
            std::min(line.find(line.find('\t') == std::string_view::npos ? ' ' : '\t'), line.size());
        const std::string_view name = trimmed(line.substr(0, gap));
        const bool isListNumber = name.ends_with('.') || name.ends_with(')') ||
                                  (parseInteger(name) && evidence.pictures.size() > 0);
        const bool looksLikeId = !isListNumber && name.find(' ') == std::string_view::npos &&
                                 name.find_first_of("0123456789") != std::string_view::npos;
        if (!looksLikeProse(trimmed(line.substr(gap))) || (!looksLikeId && !evidence.isPicture(name))) {
            return false;
        }
        draft.sampledImages.emplace_back(name);
        return true;
    });
    // Sentences that begin with "a" do not all name the picture a.jpg.
    if (!fits || std::ranges::all_of(draft.sampledImages,
                                     [](const std::string& name) { return lowerAscii(name) == "a"; })) {
        return std::nullopt;
    }
    const std::string last = draft.sampledImages.back();
    if (const std::size_t end = last.find_first_of(",;|"); end != std::string::npos) {
        return asTwoColumns(last[end], std::move(draft));
    }
    if (last.starts_with('"') && text.find('\t') != std::string_view::npos) {
        return asTwoColumns('\t', std::move(draft));
    }
    draft.part.bareIds = true;
    return asTokens(std::move(draft));
}

std::vector<Proposal> proposeWorkbook(const fs::path& file, const Evidence& evidence) {
    const auto sheets = xlsxSheets(file);
    std::vector<Proposal> proposals;
    for (const auto& [name, rows] : sheets) {
        const Evidence ofSheet{evidence.source, evidence.pictures, evidence.rules,
                               evidence.required && sheets.size() == 1, evidence.forScores};
        std::optional<Proposal> sheet =
            proposeSheet(rows, {.file = file, .part = {.edition = currentEdition, .sheet = name}}, ofSheet);
        if (sheet && sheet->part.split.empty() && splitCalled(name) && sheets.size() > 1) {
            sheet->part.splitIs = name;
            sheet->givesSplit = true;
        }
        if (sheet) {
            proposals.push_back(std::move(*sheet));
        }
    }
    return proposals;
}

std::optional<Proposal> proposeText(const fs::path& file, const Evidence& evidence) {
    Proposal draft{.file = file, .part = {.encoding = encodingFor(file, evidence)}};
    std::string text = readTextFile(file, draft.part.encoding);
    const std::string_view start = trimmed(text).substr(0, glance);
    if (start.empty()) {
        return std::nullopt;
    }
    const bool opensJson = start.starts_with('{') ||
                           (start.starts_with('[') && trimmed(start.substr(1)).find_first_of("{[\"") == 0);
    if (opensJson || extensionOf(file.string()).starts_with(".json")) {
        return proposeJson(std::make_shared<JsonFile>(std::move(text), file), std::move(draft), evidence);
    }
    if (evidence.source.imageColumn.empty() && evidence.source.captionColumn.empty()) {
        if (std::optional<Proposal> tokens = proposeTokens(text, draft)) {
            return tokens;
        }
    }
    return proposeDelimited(std::make_shared<const std::string>(std::move(text)), std::move(draft), evidence);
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

std::string encodingFor(const fs::path& file, const Evidence& evidence) {
    return evidence.rules == Rules::Release && evidence.source.encoding.empty()
               ? releaseEncodingOf(MappedFile(file).bytes())
               : evidence.source.encoding;
}

std::vector<Proposal> proposeFile(const fs::path& file, const Evidence& evidence) {
    const std::string extension = extensionOf(file.string());
    if (extension == ".parquet" && evidence.rules == Rules::Current) {
        std::optional<Proposal> proposal = proposeParquet(file, evidence);
        return proposal ? std::vector{std::move(*proposal)} : std::vector<Proposal>();
    }
    const bool matters = evidence.required || mentionsAny(file.filename().string(), {"caption", "metadata"});
    if (std::error_code reportedOnOpening;
        matters && fs::is_regular_file(file, reportedOnOpening) && fs::file_size(file) > defaultFileLimit) {
        throw InputError(
            file, fmt::format("has {} bytes, above the limit of {}", fs::file_size(file), defaultFileLimit));
    }
    if (extension == ".xlsx" && evidence.rules == Rules::Current) {
        return proposeWorkbook(file, evidence);
    }
    if (extension == ".tar" || !isTextFile(file) || (!evidence.required && !mayHoldCaptions(file))) {
        return {};
    }
    std::optional<Proposal> proposal = proposeText(file, evidence);
    return proposal ? std::vector{std::move(*proposal)} : std::vector<Proposal>();
}

std::optional<Proposal> proposeLines(const fs::path& file, const Evidence& evidence) {
    if (!isTextFile(file) || extensionOf(file.string()).starts_with(".json") ||
        extensionOf(file.string()) == ".tar") {
        return std::nullopt;
    }
    const std::string encoding = encodingFor(file, evidence);
    const std::string text = readTextFile(file, encoding);
    if (std::optional<Proposal> paired =
            evidence.rules == Rules::Current
                ? proposeBareIds(text, {.file = file, .part = {.encoding = encoding}}, evidence)
                : std::nullopt) {
        return paired;
    }
    const auto isProseLine = [](std::string_view line) {
        return looksLikeProse(withSpacesMended(trimmed(line))) &&
               !mentionsAny(line, {".jpg", ".jpeg", ".png", ".gif", "{", "</"});
    };
    if (!mostLines(text, isProseLine)) {
        return std::nullopt;
    }
    return Proposal{
        file, Format::Sentences, {.container = Container::Lines, .encoding = encoding, .captions = {"1"}}};
}

} // namespace crosscap
