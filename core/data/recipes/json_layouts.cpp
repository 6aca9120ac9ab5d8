// The layouts in which JSON files hold captions.
#include "data/containers/json_records.h"
#include "data/recipes/file_proposal.h"

#include <algorithm>
#include <array>

namespace crosscap {
namespace {

/// What a layout may ask of a document.
class JsonProbe {
public:
    JsonProbe(std::shared_ptr<JsonFile> json, Proposal draft, const Evidence& given)
        : evidence(given), json_(std::move(json)), draft_(std::move(draft)) {
        draft_.part.container = Container::Json;
        draft_.format = Format::JsonRecords;
    }

    const Evidence& evidence;

    std::optional<JsonValue> at(std::string_view key) const {
        return json_->root() ? member(*json_->root(), key) : std::nullopt;
    }
    bool isObject() const { return json_->root() && json_->root()->is_object(); }

    /// Whether any record of the list under `key` has that member.
    bool listHas(std::string_view key, std::string_view inner) const {
        if (simdjson::dom::array list; at(key) && at(key)->get(list) == simdjson::SUCCESS) {
            for (const JsonValue record : list) {
                if (member(record, inner)) {
                    return true;
                }
            }
        }
        return false;
    }

    Proposal draft(const std::string& records, JsonShape shape) const {
        Proposal proposal = draft_;
        proposal.part.records = records;
        proposal.part.shape = shape;
        return proposal;
    }

    std::unique_ptr<Records> open(const Proposal& proposal) const {
        return jsonRecords(json_, proposal.part.records, proposal.part.shape);
    }

    /// Of the first records that have any.
    std::vector<Values> sample(const Proposal& proposal, const std::string& field) const {
        std::vector<Values> found;
        std::size_t seen = 0;
        Findings unused;
        open(proposal)->read(
            {field},
            [&](const Row& row, std::size_t) {
                if (!row.front().empty()) {
                    found.push_back(row.front());
                }
                return ++seen < sampledRecords;
            },
            unused);
        return found;
    }

    std::vector<std::string> firstValues(const Proposal& proposal, const std::string& field) const {
        return mapped(sample(proposal, field), [&](const Values& ofRecord) { return ofRecord.front(); });
    }

    std::optional<Proposal> choose(const std::string& records, JsonShape shape, bool required) const {
        Proposal proposal = draft(records, shape);
        const std::unique_ptr<Records> opened = open(proposal);
        return chooseFields(
            *opened, std::move(proposal),
            {evidence.source, evidence.pictures, evidence.rules, required, evidence.forScores});
    }

    /// The names and values of the document's first members.
    std::vector<std::pair<std::string_view, JsonValue>> members() const {
        std::vector<std::pair<std::string_view, JsonValue>> found;
        if (simdjson::dom::object object; json_->root() && json_->root()->get(object) == simdjson::SUCCESS) {
            for (auto one = object.begin(); one != object.end() && found.size() < sampledRecords; ++one) {
                found.emplace_back(one.key(), one.value());
            }
        }
        return found;
    }

private:
    std::shared_ptr<JsonFile> json_;
    Proposal draft_;
};

template <class Range, class Test>
bool mostOf(const Range& values, const Test& test) {
    return 2 * std::ranges::count_if(values, test) > std::ssize(values);
}

bool isListOfObjects(JsonValue value) {
    return value.is_array() && value.at(0).is_object();
}

/// The field that the source's option names, for a layout that has a usual one.
void takeCaptionOption(const JsonProbe& probe, Proposal& proposal) {
    if (!probe.evidence.source.captionColumn.empty() && probe.evidence.rules == Rules::Current) {
        proposal.part.captions = chooseCaptionFields(*probe.open(proposal), proposal.file, probe.evidence);
    }
}

std::optional<Proposal> cocoLayout(const JsonProbe& probe) {
    if (!probe.listHas("annotations", "caption") || !probe.listHas("annotations", "imageid")) {
        return std::nullopt;
    }
    Proposal coco = probe.draft("annotations", JsonShape::List);
    RecipePart& part = coco.part;
    part.image = "image_id";
    part.captions = {"caption"};
    takeCaptionOption(probe, coco);
    if (probe.listHas("images", "id")) {
        part.imageList = "images";
        coco.sampledImages =
            probe.firstValues(probe.draft("images", JsonShape::List), "file_name|coco_url|url");
    }
    const bool lacksNames = coco.sampledImages.empty() && probe.evidence.rules == Rules::Current;
    coco.format = lacksNames ? Format::CocoWithoutNames : Format::Coco;
    if (probe.listHas("annotations", "isprecanned")) {
        coco.format = Format::VizWiz;
        if (!probe.evidence.source.keepFlagged) {
            part.skipIf = {"is_precanned", "is_rejected"};
        }
    }
    return coco;
}

std::optional<Proposal> karpathyLayout(const JsonProbe& probe) {
    if (!probe.listHas("images", "sentences")) {
        return std::nullopt;
    }
    Proposal karpathy = probe.draft("images", JsonShape::List);
    karpathy.format = Format::Karpathy;
    RecipePart& part = karpathy.part;
    part.image = probe.evidence.forScores ? "filename|cocoid|imgid" : "filename|cocoid";
    part.captions = {"sentences.raw|tokens+|@value"};
    part.folder = "filepath";
    part.id = "cocoid";
    part.number = "imgid";
    part.split = "split";
    part.synthetic = scalarText(probe.at("dataset")).starts_with("synthetic");
    karpathy.givesSplit = probe.listHas("images", "split");
    karpathy.sampledImages = probe.firstValues(karpathy, "filepath");
    for (std::string& folder : karpathy.sampledImages) {
        folder += '/';
    }
    return karpathy;
}

/// {"annotations": [record, ...]}
std::optional<Proposal> wrappedLayout(const JsonProbe& probe) {
    for (const char* key : {"annotations", "results", "data", "records", "rows", "items"}) {
        if (probe.at(key) && isListOfObjects(*probe.at(key))) {
            return probe.choose(key, JsonShape::List, probe.evidence.required);
        }
    }
    return std::nullopt;
}

/// {"train": ["a.jpg", ...], ...}
std::optional<Proposal> splitListsLayout(const JsonProbe& probe) {
    if (std::ranges::none_of(probe.members(), [](const auto& one) {
            return splitCalled(one.first) && one.second.is_array() && !isListOfObjects(one.second);
        })) {
        return std::nullopt;
    }
    Proposal split = probe.draft("", JsonShape::Groups);
    split.format = Format::SplitOnly;
    split.part.image = "@value";
    split.part.split = "@key";
    split.givesSplit = true;
    return split;
}

/// {"a.jpg": captions, ...}, where a caption is text, a list of words, or a record of one.
std::optional<Proposal> captionsByImageLayout(const JsonProbe& probe) {
    const auto members = probe.members();
    const bool byFileName =
        std::ranges::any_of(members, [](const auto& one) { return looksLikeImage(one.first); });
    // Without pictures to go by, a number will do. With them, it may as well be a class's.
    const auto isId = [&](const auto& one) {
        return probe.evidence.pictures.size() == 0
                   ? one.first.find_first_of("0123456789") != std::string_view::npos
                   : probe.evidence.isPicture(one.first);
    };
    // "image1" and "image2" are pictures where no other member stands beside them.
    const bool areNumbered = std::ranges::all_of(members, [](const auto& one) {
        return one.first.find_last_of("0123456789") + 1 == one.first.size() &&
               !mentionsAny(one.first, {"caption", "text", "sentence"});
    });
    const auto isFieldName = [&](const auto& one) {
        return !areNumbered && isKnownColumn(one.first, probe.evidence.source);
    };
    const bool byId = probe.evidence.forScores
                          ? std::ranges::none_of(members, isFieldName)
                          : probe.evidence.rules == Rules::Current && mostOf(members, isId) &&
                                std::ranges::none_of(members, isFieldName);
    if (!probe.isObject() || (!byFileName && !byId)) {
        return std::nullopt;
    }
    Proposal keyed = probe.draft("", JsonShape::Keyed);
    keyed.part.image = "@key";
    keyed.part.namesFiles = byFileName && !probe.evidence.forScores;
    keyed.part.captions = {"raw|caption|captions|text|@value"};
    keyed.sampledImages = probe.firstValues(keyed, "@key");
    const std::vector<Values> captions = probe.sample(keyed, keyed.part.captions.front());
    // A record with a picture of its own is no caption of its key.
    const bool namesPictures =
        !byFileName && !probe.sample(keyed, "file_name|image|image_path|img|file|path").empty();
    // A record of results may hold the true captions too.
    const bool hasRivals = probe.evidence.source.holdsResults &&
                           std::ranges::count_if(probe.open(keyed)->fields(), [](const std::string& field) {
                               return !field.starts_with('@');
                           }) > 1;
    if (captions.empty() || namesPictures || hasRivals || !probe.evidence.source.captionColumn.empty()) {
        return probe.choose("", JsonShape::Keyed, false);
    }
    const auto isWord = [](const std::string& text) { return !looksLikeProse(text); };
    if (probe.evidence.rules == Rules::Current && mostOf(captions, [&](const Values& list) {
            return list.size() > 2 && std::ranges::all_of(list, isWord);
        })) {
        keyed.part.captions = {"raw+|caption+|captions+|text+|@value+"};
    }
    const bool isProse = mostOf(probe.firstValues(keyed, keyed.part.captions.front()), looksLikeProse);
    return byFileName || isProse || probe.evidence.forScores ? std::optional(keyed) : std::nullopt;
}

/// {"train": [record, ...], ...}, or the same by class.
std::optional<Proposal> groupsLayout(const JsonProbe& probe) {
    const auto members = probe.members();
    if (std::ranges::none_of(members, [](const auto& one) { return isListOfObjects(one.second); })) {
        return std::nullopt;
    }
    std::optional<Proposal> groups = probe.choose("", JsonShape::Groups, false);
    if (!groups || groups->part.image == "@key") {
        return std::nullopt;
    }
    if (groups->part.label.empty() && members.size() > 1 && std::ranges::all_of(members, [](const auto& one) {
            return isListOfObjects(one.second) && !splitCalled(one.first);
        })) {
        groups->part.label = "@key";
    }
    return groups;
}

/// {"image": [...], "caption": [...]}, and what pandas writes by default.
std::optional<Proposal> columnsLayout(const JsonProbe& probe) {
    std::set<std::size_t> lengths;
    for (const auto& [name, column] : probe.members()) {
        lengths.insert(column.is_array()    ? column.get_array().size()
                       : column.is_object() ? column.get_object().size()
                                            : 0);
    }
    return lengths.size() == 1 && *lengths.begin() > 0 && probe.members().size() > 1
               ? probe.choose("", JsonShape::Columns, false)
               : std::nullopt;
}

/// ["a dog runs", ...], or the images of the split that the file is named after.
std::optional<Proposal> plainListLayout(const JsonProbe& probe) {
    Proposal list = probe.draft("", JsonShape::List);
    if (probe.isObject() || probe.open(list)->fields() != std::vector<std::string>{"@value"}) {
        return std::nullopt;
    }
    if (const auto values = probe.firstValues(list, "@value");
        !values.empty() && looksLikeProse(values.front())) {
        list.format = Format::Sentences;
        list.part.captions = {"@value"};
        return list;
    }
    const std::optional<Split> split = splitInName(list.file.filename().string());
    if (!split || probe.evidence.rules == Rules::Release) {
        return std::nullopt;
    }
    list.format = Format::SplitOnly;
    list.part.image = "@value";
    list.part.splitIs = splitWord(*split);
    list.givesSplit = true;
    return list;
}

/// A list of records, JSON Lines, or one record alone.
std::optional<Proposal> recordsLayout(const JsonProbe& probe) {
    return probe.choose("", JsonShape::List, probe.evidence.required && !probe.isObject());
}

/// The first that fits is taken.
constexpr std::array jsonLayouts{cocoLayout,       karpathyLayout,        wrappedLayout,
                                 splitListsLayout, captionsByImageLayout, groupsLayout,
                                 columnsLayout,    plainListLayout,       recordsLayout};

} // namespace

std::optional<Proposal> proposeJson(const std::shared_ptr<JsonFile>& json, Proposal draft,
                                    const Evidence& evidence) {
    const JsonProbe probe(json, std::move(draft), evidence);
    for (const auto layout : jsonLayouts) {
        if (std::optional<Proposal> proposal = layout(probe)) {
            return proposal;
        }
    }
    return std::nullopt;
}

} // namespace crosscap
