#include "scoring/coco_files.h"

#include "data/reading/item_finder.h"
#include "data/recipes/file_proposal.h"
#include "data/recipes/part_reader.h"
#include "support/strings.h"
#include "support/text_file.h"
#include "support/version.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace crosscap {
namespace {

/// Alignment takes time in the square of the length. The longest published descriptions have 3,000 bytes.
constexpr std::size_t longestScored = 20'000;

/// Python writes a bare NaN. An empty object of the same length keeps the positions in error messages.
void replaceNotANumber(std::string& text) {
    bool inString = false;
    for (std::size_t index = 0; index < text.size(); ++index) {
        if (inString && text[index] == '\\') {
            ++index;
        } else if (text[index] == '"') {
            inString = !inString;
        } else if (!inString && text.compare(index, 3, "NaN") == 0) {
            text.replace(index, 3, "{ }");
        }
    }
}

bool isJsonLines(const std::vector<std::string_view>& lines) {
    const auto filled = [](std::string_view line) { return !trimmed(line).empty(); };
    return std::ranges::count_if(lines, filled) > 1 &&
           trimmed(*std::ranges::find_if(lines, filled)).starts_with('{') &&
           tryParseJson(*std::ranges::find_if(lines, filled)).has_value();
}

const Json* findField(const Json& record, std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
        for (auto field = record.begin(); field != record.end(); ++field) {
            if (field.key() == name || lowerAscii(trimmed(field.key())) == name) {
                return &*field;
            }
        }
    }
    return nullptr;
}

const Json* idField(const Json& record) {
    return record.is_object() ? findField(record, {"image_id", "imageid", "image", "file_name"}) : nullptr;
}

Annotations readScoredFile(const DataSource& source, std::vector<std::string>& warnings) {
    const NameIndex noPictures;
    const Evidence evidence{source, noPictures, Rules::Current, true, true};
    std::vector<Proposal> proposals = proposeFile(source.path, evidence);
    if (std::optional<Proposal> lines =
            proposals.empty() ? proposeLines(source.path, evidence) : std::nullopt) {
        proposals.push_back(std::move(*lines));
    }
    if (proposals.empty() || proposals.front().part.captions.empty()) {
        throw InputError(
            source.path,
            R"(holds no captions, as a COCO results file such as [{"image_id": 1, "caption": "a cat"}] does)");
    }
    if (proposals.size() > 1) {
        throw InputError(source.path, "has captions on several sheets");
    }
    if (proposals.front().part.image.empty()) {
        throw InputError(source.path,
                         fmt::format(R"(names no images: it needs an "image_id", or give --{}image-column)",
                                     source.holdsResults ? "results-" : ""));
    }
    RecipePart part = proposals.front().part;
    part.name = formatName(proposals.front().format);
    if (source.holdsResults) {
        append(warnings, proposals.front().notes);
    }
    return readPart(part, source.path, source, {.forScores = true});
}

std::string onOneLine(std::string caption) {
    for (const std::string_view lineBreak :
         {"\n", "\r", "\v", "\f", "\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"}) {
        for (std::size_t at = caption.find(lineBreak); at != std::string::npos;
             at = caption.find(lineBreak, at)) {
            caption.replace(at, lineBreak.size(), " ");
        }
    }
    return caption;
}

/// Python opens files in the locale's encoding, and ASCII is safe in all of them.
void writeAscii(const fs::path& file, const Json& value) {
    writeFileAtomically(file, value.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n');
}

} // namespace

Json CaptionRecord::idAsJson() const {
    return numericId ? parseJson(id) : Json(id);
}

Json readScorerJson(const fs::path& file) {
    std::string text = readTextFile(file);
    if (text.find("NaN") != std::string::npos) {
        replaceNotANumber(text);
    }
    const std::vector<std::string_view> lines = splitAt(text, '\n');
    if (!isJsonLines(lines)) {
        return parseJsonText(text, file);
    }
    Json records = Json::array();
    for (std::size_t line = 0; line < lines.size(); ++line) {
        if (!trimmed(lines[line]).empty()) {
            records.push_back(
                parseJsonText(lines[line], fmt::format("{}, line {}", file.string(), line + 1)));
        }
    }
    return records;
}

std::string imageIdOf(const Json& record, const fs::path& file, const std::string& place) {
    constexpr double largestExact = 0x1p53;
    const Json* id = idField(record);
    if (id == nullptr) {
        throw InputError(file, place + " has no \"image_id\"");
    }
    if (id->is_string()) {
        return id->get<std::string>();
    }
    if (id->is_number_integer()) {
        return id->dump();
    }
    // Data frames turn whole numbers into 42.0.
    if (id->is_number_float()) {
        if (const auto value = id->get<double>();
            value == std::floor(value) && std::abs(value) < largestExact) {
            return std::to_string(static_cast<std::int64_t>(value));
        }
    }
    throw InputError(file, fmt::format("{} has the image id {}, which is neither a whole number nor text",
                                       place, toJsonText(*id)));
}

std::vector<CaptionRecord> readReferences(const DataSource& source, std::vector<std::string>& warnings) {
    Annotations file = readScoredFile(source, warnings);
    for (const auto& [reason, names] : file.findings.skipped) {
        if (reason == "precanned captions" || reason == "rejected captions") {
            warnings.push_back(
                fmt::format("Left out {} {}, as VizWiz's own scorer does.", names.size(), reason));
        } else if (!reason.starts_with("split names")) {
            throw InputError(source.path, fmt::format("has {}: {}", reason, someOf(names)));
        }
    }
    std::vector<CaptionRecord> records;
    for (Entry& entry : file.entries) {
        Item& item = entry.item;
        if (std::ranges::any_of(item.captions,
                                [](const std::string& text) { return text.size() > longestScored; })) {
            throw InputError(source.path, fmt::format("has a caption of more than {} bytes for image {}",
                                                      longestScored, item.image));
        }
        if (!item.captions.empty()) {
            const std::string id = item.id.empty() ? item.image : item.id;
            const bool numeric = (file.numericNames || file.format == Format::Karpathy) && parseInteger(id) &&
                                 std::to_string(*parseInteger(id)) == id;
            records.push_back({id, numeric, std::move(entry.path), std::move(item.captions),
                               item.id.empty() ? item.number : ""});
        }
    }
    if (records.empty()) {
        throw InputError(source.path, "holds no captions");
    }
    return records;
}

std::vector<CaptionRecord> readResults(DataSource source, std::vector<std::string>& warnings) {
    source.holdsResults = true;
    const fs::path& file = source.path;
    std::vector<CaptionRecord> results = readReferences(source, warnings);
    const auto isRepeated = [](const CaptionRecord& result) { return result.captions.size() > 1; };
    const std::vector<std::string> repeated = mapped(filtered(results, isRepeated), &CaptionRecord::id);
    if (!repeated.empty()) {
        throw InputError(file, "has repeated ids: more than one caption for " + describeImages(repeated) +
                                   ", where results need exactly one");
    }
    return results;
}

std::string describeImages(const std::vector<std::string>& ids) {
    constexpr std::ptrdiff_t mostListed = 5;
    const std::vector<std::string> listed(ids.begin(), ids.begin() + std::min(std::ssize(ids), mostListed));
    return fmt::format("{} image{} ({}{})", ids.size(), ids.size() == 1 ? "" : "s", joined(listed, ", "),
                       listed.size() < ids.size() ? ", ..." : "");
}

std::vector<std::vector<std::string>> captionsOf(const std::vector<CaptionRecord>& records) {
    return mapped(records, &CaptionRecord::captions);
}

std::vector<CaptionRecord> referencesFor(const std::vector<CaptionRecord>& results,
                                         const fs::path& resultsFile,
                                         const std::vector<CaptionRecord>& references,
                                         std::vector<std::string>& warnings) {
    std::vector<ImageNames> names = mapped(
        references, [](const CaptionRecord& one) { return ImageNames{one.id, one.fileName, one.number}; });
    const std::vector<std::string> ids = mapped(results, &CaptionRecord::id);
    const std::vector<std::optional<std::size_t>> places =
        ItemFinder(std::move(names)).findAll(ids, warnings);
    std::vector<CaptionRecord> matched;
    std::vector<std::string> unknown;
    std::vector<bool> used(references.size());
    for (std::size_t result = 0; result < results.size(); ++result) {
        const std::optional<std::size_t> place = places[result];
        if (!place) {
            unknown.push_back(ids[result]);
        } else if (used[*place]) {
            throw InputError(resultsFile, "has repeated ids: under another name it already has " +
                                              describeImages({ids[result]}));
        } else {
            used[*place] = true;
            matched.push_back(references[*place]);
        }
    }
    if (!unknown.empty()) {
        throw InputError(resultsFile,
                         "has unknown ids: the references have no captions for " + describeImages(unknown));
    }
    std::vector<std::string> missing;
    for (std::size_t place = 0; place < references.size(); ++place) {
        if (!used[place]) {
            missing.push_back(references[place].id);
        }
    }
    if (!missing.empty()) {
        warnings.push_back(
            fmt::format("Results are missing for {}. The scores cover only the other {} of {}.",
                        describeImages(missing), results.size(), references.size()));
    }
    return matched;
}

void writeResults(const fs::path& file, const std::vector<CaptionRecord>& results) {
    Json list = Json::array();
    for (const CaptionRecord& result : results) {
        list.push_back({{"image_id", result.idAsJson()}, {"caption", onOneLine(result.captions.at(0))}});
    }
    writeAscii(file, list);
}

void writeReferences(const fs::path& file, const std::vector<CaptionRecord>& references) {
    Json images = Json::array();
    Json annotations = Json::array();
    for (const CaptionRecord& record : references) {
        images.push_back({{"id", record.idAsJson()}, {"file_name", record.fileName}});
        for (const std::string& caption : record.captions) {
            annotations.push_back({{"id", annotations.size() + 1},
                                   {"image_id", record.idAsJson()},
                                   {"caption", onOneLine(caption)}});
        }
    }
    writeAscii(file, {{"info", {{"description", "References written by Crosscap " + programVersion()}}},
                      {"licenses", Json::array()},
                      {"type", "captions"},
                      {"images", std::move(images)},
                      {"annotations", std::move(annotations)}});
}

} // namespace crosscap
