// Which fields of a table, or of any records, hold what.
#include "data/recipes/file_proposal.h"
#include "data/recipes/part_reader.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace crosscap {
namespace {

using Fields = std::vector<std::size_t>;

/// Field names by how surely they say what the field holds; the surest first.
using Tiers = std::vector<std::set<std::string_view>>;

const Tiers imageNames{{"filename"},
                       {"image", "img", "imagename", "imagefile", "imagefilename", "imagepath", "imgpath",
                        "imgname", "filepath", "file", "path", "photo", "picture", "gif"},
                       {"url", "imageurl", "imgurl", "cocourl", "gifurl"},
                       {"imageid", "imgid", "cocoid", "photoid"},
                       {"questionid"},
                       {"id", "key", "name"}};
const Tiers scoredImageNames{{"imageid"}};
const Tiers captionNames{{"caption", "captions", "text", "texts", "sentence", "sentences", "raw"},
                         {"comment", "comments", "description", "descriptions", "alt", "alttext", "prompt"}};
const Tiers splitColumnNames{{"split", "subset", "partition", "set"}};
const Tiers labelNames{{"class", "classname", "category", "label", "species"}};

/// "caption_3" and "parsed.caption" are both of the fields named "caption".
std::string familyOf(std::string_view path) {
    const std::string_view last = path.substr(path.rfind('.') + 1);
    std::string key = nameKey(parseInteger(last) || last.empty() ? path : last);
    key.erase(key.find_last_not_of("0123456789") + 1);
    return key;
}

/// The path up to the last key.
std::string_view parentOf(std::string_view path) {
    const std::size_t dot = path.rfind('.');
    return dot == std::string_view::npos || parseInteger(path.substr(dot + 1)) ? "" : path.substr(0, dot);
}

Fields without(Fields fields, const Fields& unwanted) {
    std::erase_if(fields, [&](std::size_t field) { return std::ranges::count(unwanted, field) > 0; });
    return fields;
}

/// `narrower` if it has any, and else `all`.
Fields preferring(Fields narrower, const Fields& all) {
    return narrower.empty() ? all : std::move(narrower);
}

/// Of a conversation's turns, only the answers can be captions.
std::vector<std::string> withAnswersOnly(std::vector<std::string> names) {
    for (const std::string& speaker : std::vector(names)) {
        const std::string_view list = parentOf(speaker);
        const std::string key = familyOf(speaker);
        if (list.empty() || (key != "from" && key != "role")) {
            continue;
        }
        for (std::string& name : names) {
            if (name.starts_with(std::string(list) + '.') && name != speaker) {
                name.insert(list.size(), fmt::format("[{}=assistant/gpt/model]", key));
            }
        }
    }
    return names;
}

/// The first records of a file, and what their fields look like.
class FieldSample {
public:
    FieldSample(Records& records, fs::path file, Rules rules)
        : file_(std::move(file)), names_(withAnswersOnly(records.fields())) {
        Findings unused;
        records.read(
            names_,
            [&](const Row& row, std::size_t) {
                rows_.push_back(row);
                return rows_.size() < sampledRecords;
            },
            unused);
        for (std::size_t field = 0; field < names_.size(); ++field) {
            wordLists_.push_back(rules == Rules::Current && holdsWordLists(field));
        }
    }

    bool empty() const { return rows_.empty(); }
    const std::vector<std::string>& names() const { return names_; }
    const std::string& name(std::size_t field) const { return names_[field]; }
    /// As a recipe names a field of captions.
    std::string captionPath(std::size_t field) const {
        return names_[field] + (wordLists_[field] ? "+" : "");
    }

    /// The first of each record, where that is not blank.
    std::vector<std::string> values(std::size_t field) const {
        std::vector<std::string> found;
        for (const Row& row : rows_) {
            if (!row[field].empty() && !trimmed(row[field].front()).empty()) {
                found.emplace_back(trimmed(row[field].front()));
            }
        }
        return found;
    }

    /// Whether any record has several captions there.
    bool holdsLists(std::size_t field) const {
        return !wordLists_[field] &&
               std::ranges::any_of(rows_, [&](const Row& row) { return row[field].size() > 1; });
    }

    /// The fields in which more than half of those values pass `test`.
    template <class Test>
    Fields mostly(const Test& test) const {
        return where([&](std::size_t field) {
            const std::vector<std::string> all = values(field);
            return 2 * std::ranges::count_if(all, test) > std::ssize(all);
        });
    }

    template <class Test>
    Fields where(const Test& test) const {
        Fields all(names_.size());
        std::iota(all.begin(), all.end(), 0);
        return among(all, test);
    }

    template <class Test>
    static Fields among(Fields fields, const Test& test) {
        std::erase_if(fields, std::not_fn(test));
        return fields;
    }

    /// Those of `fields` whose names are in the first tier that has any; of nested ones, the least nested.
    Fields named(const Tiers& tiers, const Fields& fields) const {
        Fields found;
        for (auto tier = tiers.begin(); tier != tiers.end() && found.empty(); ++tier) {
            found = among(fields, [&](std::size_t field) { return tier->contains(familyOf(names_[field])); });
        }
        return preferring(among(found, [&](std::size_t field) { return parentOf(names_[field]).empty(); }),
                          found);
    }

    /// The field that an option names, or else the fields inside it.
    Fields requested(std::string_view wanted) const {
        wanted = trimmed(wanted);
        Fields found = where([&](std::size_t field) { return names_[field] == wanted; });
        found = preferring(
            found, where([&](std::size_t field) { return nameKey(names_[field]) == nameKey(wanted); }));
        found.resize(std::min<std::size_t>(found.size(), 1));
        found = preferring(found, where([&](std::size_t field) {
                               const std::string& path = names_[field];
                               return nameKey(path.substr(0, path.find_first_of(".["))) == nameKey(wanted);
                           }));
        const std::int64_t number = parseInteger(wanted).value_or(0);
        if (found.empty() && (number < 1 || number > std::ssize(names_))) {
            refuse(fmt::format("has no column '{}'", wanted));
        }
        return preferring(found, {static_cast<std::size_t>(number - 1)});
    }

    std::string namesOf(const Fields& fields) const {
        std::vector<std::string> names(fields.size());
        std::ranges::transform(fields, names.begin(), [&](std::size_t field) { return names_[field]; });
        return joined(names, "' and '");
    }

    /// Each reading with a value of it, and the flag that picks it.
    std::string readings(const Fields& fields, std::string_view flag) const {
        constexpr std::size_t shownBytes = 60;
        std::string text;
        for (const std::size_t field : fields) {
            const std::string example = values(field).front();
            const std::size_t end =
                example.size() > shownBytes ? example.rfind(' ', shownBytes) : example.size();
            text += fmt::format("\n  {} '{}' gives \"{}\"", flag, names_[field], example.substr(0, end));
        }
        return text;
    }

    [[noreturn]] void refuse(const std::string& cause, const std::string& readings = "") const {
        throw AmbiguousColumns(
            file_, fmt::format("{}; its columns are: {}{}", cause, joined(names_, ", "), readings), names_);
    }

private:
    /// Whether most records hold a list of single words there.
    bool holdsWordLists(std::size_t field) const {
        const auto isWord = [](const std::string& text) {
            return text.find(' ') == std::string::npos && !looksLikeProse(text);
        };
        const auto isWordList = [&](const Row& row) {
            return row[field].size() > 2 && std::ranges::all_of(row[field], isWord);
        };
        return 2 * std::ranges::count_if(rows_, isWordList) > std::ssize(rows_);
    }

    fs::path file_;
    std::vector<std::string> names_;
    std::vector<Row> rows_;
    std::vector<bool> wordLists_;
};

class FieldChooser {
public:
    FieldChooser(const FieldSample& sample, const Evidence& evidence)
        : sample_(sample), evidence_(evidence), filled_(sample.mostly([](std::string_view) { return true; })),
          pictures_(sample.mostly(looksLikeImage)), addresses_(sample.mostly(isAddress)),
          numbers_(sample.mostly([](std::string_view cell) { return parseReal(cell).has_value(); })),
          prose_(sample.mostly(looksLikeProse)), labels_(sample.named(labelNames, filled_)) {}

    const Fields& labels() const { return labels_; }
    bool namesFiles(std::size_t field) const { return std::ranges::count(pictures_, field) > 0; }

    Fields images() const {
        if (!evidence_.source.imageColumn.empty()) {
            const Fields asked = sample_.requested(evidence_.source.imageColumn);
            return preferring(FieldSample::among(asked, [&](std::size_t field) { return namesFiles(field); }),
                              asked);
        }
        if (Fields ids = sample_.named(scoredImageNames, filled_); evidence_.forScores && !ids.empty()) {
            return ids;
        }
        // The pictures that are there decide between the fields that could name them.
        const Fields found = sample_.mostly([&](std::string_view cell) { return evidence_.isPicture(cell); });
        const auto isFound = [&](std::size_t field) { return std::ranges::count(found, field) > 0; };
        Fields candidates =
            preferring(FieldSample::among(pictures_, isFound),
                       evidence_.rules == Rules::Current ? without(found, numbers_) : Fields());
        candidates = preferring(candidates, pictures_);
        Fields images =
            preferring(sample_.named(imageNames, preferring(candidates, without(filled_, prose_))),
                       preferring(candidates, addresses_));
        const auto baseNames = [&](std::size_t field) {
            std::vector<std::string> names = sample_.values(field);
            std::ranges::transform(names, names.begin(),
                                   [](const std::string& path) { return std::string(baseName(path)); });
            return names;
        };
        if (std::ranges::all_of(
                images, [&](std::size_t field) { return baseNames(field) == baseNames(images.front()); })) {
            images.resize(std::min<std::size_t>(images.size(), 1));
        }
        return images;
    }

    /// With `mayGuess`, prose under any name will do.
    Fields captions(const Fields& images, bool mayGuess, std::vector<std::string>& notes) const {
        if (!evidence_.source.captionColumn.empty()) {
            return requestedCaptions();
        }
        const Fields prose = without(without(without(prose_, images), labels_), repeatedProse());
        Fields candidates = without(without(without(filled_, images), pictures_), repeatedProse());
        candidates = evidence_.forScores ? without(sample_.where([](std::size_t) { return true; }), images)
                                         : without(candidates, numbers_);
        Fields chosen = sample_.named(captionNames, without(candidates, repeatedProse()));
        const bool guessed = chosen.empty() && mayGuess;
        // A prompt is a caption in data for image generators, but the question where there is an answer too.
        const bool isPrompt = evidence_.rules == Rules::Current && !chosen.empty() &&
                              familyOf(sample_.name(chosen.front())) == "prompt";
        if (guessed || (isPrompt && !prose.empty())) {
            chosen = prose;
        }
        std::set<std::pair<std::string_view, std::string>> families;
        for (const std::size_t field : chosen) {
            families.emplace(parentOf(sample_.name(field)), familyOf(sample_.name(field)));
        }
        const bool unnamed =
            std::ranges::any_of(families, [](const auto& family) { return family.second.empty(); });
        if (families.size() > 1 || (chosen.size() > 1 && unnamed)) {
            sample_.refuse(fmt::format("'{}' could each hold the captions, so name the caption column",
                                       sample_.namesOf(chosen)),
                           sample_.readings(FieldSample::among(chosen,
                                                               [&](std::size_t field) {
                                                                   return std::ranges::count(filled_, field) >
                                                                          0;
                                                               }),
                                            "--caption-column"));
        }
        if (!chosen.empty() && !unnamed && (guessed || !without(without(prose_, chosen), labels_).empty())) {
            notes.push_back(
                fmt::format("The captions were taken from the column '{}'.", sample_.namesOf(chosen)));
        }
        return chosen;
    }

private:
    Fields requestedCaptions() const {
        Fields chosen;
        for (const std::string_view name : splitAt(evidence_.source.captionColumn, ',')) {
            const Fields inside = sample_.requested(name);
            const Fields prose = FieldSample::among(
                inside, [&](std::size_t field) { return std::ranges::count(prose_, field) > 0; });
            const Fields best = preferring(sample_.named(captionNames, inside), preferring(prose, inside));
            if (best.size() > 1) {
                sample_.refuse(
                    fmt::format("'{}' could each hold the captions, so name one", sample_.namesOf(best)));
            }
            chosen.push_back(best.front());
        }
        return chosen;
    }

    /// One sentence in every record, beside a field whose sentences differ, is an instruction.
    Fields repeatedProse() const {
        const Fields repeated = FieldSample::among(prose_, [&](std::size_t field) {
            const std::vector<std::string> all = sample_.values(field);
            return all.size() > 1 && std::ranges::count(all, all.front()) == std::ssize(all);
        });
        const bool isInstruction = evidence_.rules == Rules::Current && repeated.size() < prose_.size();
        return isInstruction ? without(repeated, sample_.named({captionNames.front()}, repeated)) : Fields();
    }

    const FieldSample& sample_;
    const Evidence& evidence_;
    Fields filled_;
    Fields pictures_;
    Fields addresses_;
    Fields numbers_;
    Fields prose_;
    Fields labels_;
};

Format formatOf(const Proposal& table, const std::vector<std::string>& fields) {
    const RecipePart& part = table.part;
    if (part.captions.empty()) {
        return Format::SplitOnly;
    }
    if (!part.embedded.empty()) {
        return Format::Parquet;
    }
    if (part.image.empty()) {
        return Format::Sentences;
    }
    const std::string first = table.sampledImages.empty() ? "" : table.sampledImages.front();
    if (isAddress(first) && extensionOf(first) == ".gif") {
        return Format::Tgif;
    }
    if (withoutCaptionNumber(first) != first) {
        return Format::FlickrTokens;
    }
    if (nameKey(part.image) == "filename" && nameKey(table.file.stem().string()) == "metadata") {
        return Format::HuggingFace;
    }
    if (std::ranges::count(fields, "commentnumber", nameKey) > 0) {
        return Format::KaggleFlickr;
    }
    const bool isResults = table.format == Format::JsonRecords && fields.size() == 2 &&
                           nameKey(part.image) == "imageid" && parseInteger(first);
    return isResults ? Format::CocoResults : table.format;
}

UploadHash uploadHashOf(const Proposal& table, const std::vector<std::string>& fields,
                        const Evidence& evidence) {
    const std::vector<std::string>& names = table.sampledImages;
    const auto hasHash = [](const std::string& name) { return withoutUploadHash(name) != name; };
    if (evidence.rules == Rules::Release || !std::ranges::all_of(names, hasHash)) {
        return UploadHash::None;
    }
    if (std::ranges::any_of(names, [&](const std::string& name) { return evidence.isPicture(name); })) {
        // Dates and other hashes begin names too.
        const bool isLabelStudio =
            std::ranges::count(fields, "file_upload") > 0 || mentionsAny(names.front(), {"/upload/"});
        return isLabelStudio ? UploadHash::InFilesToo : UploadHash::None;
    }
    return std::ranges::any_of(
               names, [&](const std::string& name) { return evidence.isPicture(withoutUploadHash(name)); })
               ? UploadHash::InRecords
               : UploadHash::None;
}

} // namespace

bool isKnownColumn(std::string_view name, const DataSource& source) {
    std::string family = nameKey(name);
    family.erase(family.find_last_not_of("0123456789") + 1);
    for (const Tiers* tiers : {&imageNames, &captionNames, &splitColumnNames}) {
        if (std::ranges::any_of(*tiers, [&](const auto& tier) { return tier.contains(family); })) {
            return true;
        }
    }
    const std::string asked = source.imageColumn + ',' + source.captionColumn;
    return !family.empty() && std::ranges::count(splitAt(asked, ','), nameKey(name), nameKey) > 0;
}

bool looksLikeProse(std::string_view text) {
    const auto foreign = std::ranges::count_if(text, [](unsigned char byte) { return byte >= 0x80; });
    const auto letters =
        foreign + std::ranges::count_if(text, [](unsigned char byte) { return std::isalpha(byte) != 0; });
    // Chinese, Japanese and Thai put no spaces between words.
    return 2 * letters > std::ssize(text) && (std::ranges::count(text, ' ') > 0 || foreign >= 12) &&
           !looksLikeImage(text) && !(isAddress(text) && text.find(' ') == std::string_view::npos);
}

std::vector<std::string> chooseCaptionFields(Records& records, const fs::path& file,
                                             const Evidence& evidence) {
    const FieldSample sample(records, file, evidence.rules);
    std::vector<std::string> notes;
    std::vector<std::string> paths;
    for (const std::size_t field : FieldChooser(sample, evidence).captions({}, false, notes)) {
        paths.push_back(sample.captionPath(field));
    }
    return paths;
}

std::optional<Proposal> chooseFields(Records& records, Proposal draft, const Evidence& evidence) {
    const FieldSample sample(records, draft.file, evidence.rules);
    if (sample.empty() || sample.names().empty()) {
        if (evidence.required && !sample.names().empty()) {
            throw InputError(draft.file, "has no rows, and so no captions");
        }
        return std::nullopt;
    }
    const FieldChooser chooser(sample, evidence);
    const Fields images = chooser.images();
    const bool hasImages = !images.empty() || !draft.part.embedded.empty();
    const Fields captions = chooser.captions(images, hasImages, draft.notes);
    const Fields splits = sample.mostly([](std::string_view cell) { return splitCalled(cell).has_value(); });
    if (captions.empty() && (images.empty() || splits.empty())) {
        if (!evidence.required) {
            return std::nullopt;
        }
        sample.refuse(!hasImages ? "no column looks like image names, so name the image and caption columns"
                                 : "no column looks like captions, so name the caption column");
    }
    if (images.size() > 1) {
        sample.refuse(
            fmt::format("'{}' could each name the images, so name the image column", sample.namesOf(images)),
            sample.readings(
                FieldSample::among(images, [&](std::size_t field) { return !sample.values(field).empty(); }),
                "--image-column"));
    }
    if (without(images, captions) != images) {
        sample.refuse(fmt::format("'{}' cannot hold both images and captions", sample.namesOf(images)));
    }
    RecipePart& part = draft.part;
    if (!hasImages && sample.names().size() > captions.size()) {
        draft.notes.emplace_back("No column names images; if one does, name it as the image column.");
    } else if (!images.empty()) {
        part.image = sample.name(images.front());
        const bool isGrid = part.container == Container::Delimited || part.container == Container::Xlsx;
        part.namesFiles = isGrid && chooser.namesFiles(images.front());
        draft.sampledImages = sample.values(images.front());
        part.uploadHash = uploadHashOf(draft, sample.names(), evidence);
    }
    std::ranges::transform(captions, std::back_inserter(part.captions),
                           [&](std::size_t field) { return sample.captionPath(field); });
    part.repeatsLists =
        evidence.rules == Rules::Current && captions.size() == 1 && sample.holdsLists(captions.front());
    part.split = splits.empty() ? "" : sample.name(splits.front());
    part.label = chooser.labels().empty() ? "" : sample.name(chooser.labels().front());
    part.restIsCaption =
        part.container == Container::Delimited && captions == Fields{sample.names().size() - 1};
    draft.givesSplit = !splits.empty();
    draft.format = formatOf(draft, sample.names());
    return draft;
}

} // namespace crosscap
