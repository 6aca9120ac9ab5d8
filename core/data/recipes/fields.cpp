// Which fields of a table, or of any records, hold what.
#include "data/recipes/field_sample.h"
#include "data/recipes/file_proposal.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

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

const Tiers resultNames{{"prediction", "predictions", "pred", "predicted", "generated", "generation",
                         "hypothesis", "hyp", "candidate", "generatedcaption", "generatedtext", "gencaption",
                         "predictedcaption", "predcaption", "modelcaption", "modeloutput", "output",
                         "response"}};

/// Whether a field of a results file is named as one that no model wrote.
bool accompaniesResults(std::string_view field) {
    const std::string name = fieldFamily(field);
    return name.starts_with("gt") || name.starts_with("ref") || name.ends_with("gt") || name == "writer" ||
           name == "model" ||
           mentionsAny(name,
                       {"reference", "truth", "true", "gold", "human", "prompt", "question", "instruction"});
}

std::string flagFor(std::string_view column, const DataSource& source) {
    return fmt::format("--{}{}-column", source.holdsResults ? "results-" : "", column);
}

class FieldChooser {
public:
    FieldChooser(const FieldSample& sample, const Evidence& evidence)
        : sample_(sample), evidence_(evidence), filled_(sample.mostly([](std::string_view) { return true; })),
          pictures_(sample.mostly(looksLikeImage)), addresses_(sample.mostly(isAddress)),
          numbers_(sample.mostly([](std::string_view cell) { return parseReal(cell).has_value(); })),
          prose_(sample.mostly(looksLikeProse)), labels_(sample.named(labelNames, filled_)) {}

    const Fields& labels() const { return labels_; }
    bool namesFiles(std::size_t field) const { return contains(pictures_, field); }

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
        const auto isFound = [&](std::size_t field) { return contains(found, field); };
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
        const Fields groups =
            evidence_.source.groupColumn.empty() ? Fields() : sample_.where([&](std::size_t field) {
                return nameKey(sample_.name(field)) == nameKey(evidence_.source.groupColumn);
            });
        const Fields prose =
            without(without(without(without(prose_, images), labels_), groups), repeatedProse());
        Fields candidates = without(without(without(filled_, images), pictures_), repeatedProse());
        candidates = evidence_.forScores ? without(sample_.where([](std::size_t) { return true; }), images)
                                         : without(candidates, numbers_);
        Fields chosen = sample_.named(captionNames, without(candidates, repeatedProse()));
        const bool guessed = chosen.empty() && mayGuess;
        // A prompt is a caption in data for image generators, but the question where there is an answer too.
        const bool isPrompt = evidence_.rules == Rules::Current && !chosen.empty() &&
                              fieldFamily(sample_.name(chosen.front())) == "prompt";
        if (guessed || (isPrompt && !prose.empty())) {
            chosen = prose;
        }
        if (evidence_.source.holdsResults) {
            chosen = results(chosen, prose, candidates);
        }
        std::set<std::pair<std::string_view, std::string>> families;
        for (const std::size_t field : chosen) {
            families.emplace(parentOf(sample_.name(field)), fieldFamily(sample_.name(field)));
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
                                            flagFor("caption", evidence_.source)));
        }
        if (!chosen.empty() && !unnamed && (guessed || !without(without(prose_, chosen), labels_).empty())) {
            notes.push_back(
                fmt::format("The captions were taken from the column '{}'.", sample_.namesOf(chosen)));
        }
        return chosen;
    }

private:
    /// Beside a model's captions, the column called "caption" often holds the true ones. So any other prose
    /// is its rival, unless a name settles it.
    Fields results(const Fields& usual, const Fields& prose, const Fields& candidates) const {
        Fields rivals = without(prose, usual);
        rivals.insert(rivals.begin(), usual.begin(), usual.end());
        std::erase_if(rivals, [&](std::size_t field) { return accompaniesResults(sample_.name(field)); });
        return preferring(sample_.named(resultNames, candidates), preferring(rivals, usual));
    }

    Fields requestedCaptions() const {
        Fields chosen;
        for (const std::string_view name : splitAt(evidence_.source.captionColumn, ',')) {
            const Fields inside = sample_.requested(name);
            const Fields prose =
                FieldSample::among(inside, [&](std::size_t field) { return contains(prose_, field); });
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

/// A column that is named for it needs only one such value, so that the others are reported.
Fields splitFields(const FieldSample& sample, Rules rules) {
    const auto isSplit = [](std::string_view cell) { return splitCalled(cell).has_value(); };
    const Fields named = sample.named(splitColumnNames, sample.where([&](std::size_t field) {
        return rules == Rules::Current && std::ranges::any_of(sample.values(field), isSplit);
    }));
    return preferring(named, sample.mostly(isSplit));
}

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
    if (contains(fields, "commentnumber", nameKey)) {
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
            contains(fields, "file_upload") || mentionsAny(names.front(), {"/upload/"});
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
    const std::string asked = source.imageColumn + ',' + source.captionColumn + ',' + source.groupColumn;
    return !family.empty() && contains(splitAt(asked, ','), nameKey(name), nameKey);
}

bool looksLikeProse(std::string_view text) {
    const auto foreign = std::ranges::count_if(text, [](unsigned char byte) { return byte >= 0x80; });
    const auto letters =
        foreign + std::ranges::count_if(text, [](unsigned char byte) { return std::isalpha(byte) != 0; });
    // Chinese, Japanese and Thai put no spaces between words.
    return 2 * letters > std::ssize(text) && (contains(text, ' ') || foreign >= 12) &&
           !looksLikeImage(text) && (!isAddress(text) || text.find(' ') != std::string_view::npos);
}

std::vector<std::string> chooseCaptionFields(Records& records, const fs::path& file,
                                             const Evidence& evidence) {
    const FieldSample sample(records, file, evidence.rules);
    std::vector<std::string> notes;
    return mapped(FieldChooser(sample, evidence).captions({}, false, notes),
                  [&](const std::size_t field) { return sample.captionPath(field); });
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
    const Fields splits = splitFields(sample, evidence.rules);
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
                flagFor("image", evidence.source)));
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
    if (!evidence.source.groupColumn.empty() && !captions.empty()) {
        part.group = sample.name(sample.requested(evidence.source.groupColumn).front());
    }
    part.restIsCaption =
        part.container == Container::Delimited && captions == Fields{sample.names().size() - 1};
    draft.givesSplit = !splits.empty();
    draft.format = formatOf(draft, sample.names());
    return draft;
}

} // namespace crosscap
