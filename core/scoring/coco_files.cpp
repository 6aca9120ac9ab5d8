#include "scoring/coco_files.h"

#include "support/strings.h"
#include "support/text_file.h"
#include "support/version.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

namespace crosscap {
namespace {

/// Alignment takes time in the square of the length. The longest published descriptions have 3,000 bytes.
constexpr std::size_t longestCaption = 20'000;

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

/// Of a file that is one object. Parsing it keeps only the last value of a key.
void refuseRepeatedKeys(const fs::path& file) {
    std::string text = readTextFile(file);
    replaceNotANumber(text);
    std::set<std::string> keys;
    std::vector<std::string> repeated;
    const auto noteKey = [&](int depth, Json::parse_event_t event, const Json& key) {
        if (depth == 1 && event == Json::parse_event_t::key && !keys.insert(key.get<std::string>()).second) {
            repeated.push_back(key.get<std::string>());
        }
        return depth == 0;
    };
    std::ignore = tryParseJson(text, noteKey);
    if (!repeated.empty()) {
        throw InputError(file, "has repeated ids: more than one entry for " + describeImages(repeated));
    }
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

/// Gathers captions by image.
class RecordList {
public:
    explicit RecordList(fs::path file) : file_(std::move(file)) {}

    void addList(const Json& list) {
        std::size_t number = 0;
        for (const Json& record : list) {
            const std::string place = "record " + std::to_string(++number);
            const std::string id = imageIdOf(record, file_, place);
            addCaptions(recordOf(id, idField(record)->is_number()), record, place);
        }
    }

    void addKarpathy(const Json& images) {
        for (const Json& image : images) {
            const Json* id = image.is_object() ? findField(image, {"cocoid", "imgid"}) : nullptr;
            if (id == nullptr || !id->is_number_integer() || !image.contains("sentences")) {
                throw InputError(
                    file_,
                    "lists images, but has neither COCO's \"annotations\" nor Karpathy's \"sentences\"");
            }
            addCaptions(recordOf(id->dump(), true), image["sentences"], "the entry");
        }
    }

    void addObject(const Json& object) {
        for (const auto& [id, captions] : object.items()) {
            addCaptions(recordOf(id, false), captions, "the entry");
        }
    }

    std::vector<CaptionRecord> take() {
        if (records_.empty()) {
            throw InputError(file_, "holds no captions");
        }
        return std::move(records_);
    }

private:
    CaptionRecord& recordOf(const std::string& id, bool numeric) {
        const auto [known, added] = indices_.try_emplace(id, records_.size());
        if (added) {
            records_.push_back({.id = id, .numericId = numeric});
        }
        return records_[known->second];
    }

    void addCaptions(CaptionRecord& record, const Json& value, const std::string& place) {
        const auto fault = [&](const std::string& cause) {
            return InputError(file_, fmt::format("{} (image {}) {}", place, record.id, cause));
        };
        if (value.is_string()) {
            if (record.captions.emplace_back(value.get<std::string>()).size() > longestCaption) {
                throw fault(fmt::format("has a caption of more than {} bytes", longestCaption));
            }
        } else if (value.is_array() && !value.empty()) {
            for (const Json& element : value) {
                addCaptions(record, element, place);
            }
        } else if (!value.is_object()) {
            throw fault("has " + toJsonText(value) + " where a caption's text belongs");
        } else if (const Json* caption = findField(value, {"caption", "captions", "raw"})) {
            addCaptions(record, *caption, place);
        } else {
            throw fault("has no \"caption\"");
        }
    }

    fs::path file_;
    std::vector<CaptionRecord> records_;
    std::unordered_map<std::string, std::size_t> indices_;
};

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

std::vector<CaptionRecord> readReferences(const fs::path& file) {
    const Json content = readScorerJson(file);
    RecordList records(file);
    if (content.is_array()) {
        records.addList(content);
    } else if (!content.is_object()) {
        throw InputError(
            file, R"(is not a COCO captions or results file, such as [{"image_id": 1, "caption": "a cat"}])");
    } else if (const Json* list = findField(content, {"annotations", "results"}); list && list->is_array()) {
        records.addList(*list);
    } else if (idField(content) != nullptr) {
        records.addList(Json::array({content}));
    } else if (content.contains("images")) {
        records.addKarpathy(content["images"]);
    } else {
        refuseRepeatedKeys(file);
        records.addObject(content);
    }
    return records.take();
}

std::vector<CaptionRecord> readResults(const fs::path& file) {
    std::vector<CaptionRecord> results = readReferences(file);
    std::vector<std::string> repeated;
    for (const CaptionRecord& result : results) {
        if (result.captions.size() > 1) {
            repeated.push_back(result.id);
        }
    }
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

std::vector<std::vector<std::string>> referencesFor(const std::vector<CaptionRecord>& results,
                                                    const fs::path& resultsFile,
                                                    const std::vector<CaptionRecord>& references,
                                                    std::vector<std::string>& warnings) {
    std::unordered_map<std::string_view, const CaptionRecord*> unused;
    for (const CaptionRecord& reference : references) {
        unused.emplace(reference.id, &reference);
    }
    std::vector<std::vector<std::string>> matched;
    std::vector<std::string> unknown;
    for (const CaptionRecord& result : results) {
        if (const auto found = unused.extract(result.id)) {
            matched.push_back(found.mapped()->captions);
        } else {
            unknown.push_back(result.id);
        }
    }
    if (!unknown.empty()) {
        throw InputError(resultsFile,
                         "has unknown ids: the references have no captions for " + describeImages(unknown));
    }
    std::vector<std::string> missing;
    for (const CaptionRecord& reference : references) {
        if (unused.contains(reference.id)) {
            missing.push_back(reference.id);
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
