#include "review/taking.h"

#include "data/recipes/file_proposal.h"
#include "data/recipes/part_reader.h"
#include "review/caption_files.h"
#include "scoring/coco_files.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

struct OfferedRow {
    std::string name;
    std::string text;
    std::string picture;    ///< pictureDigest, if the file has it
    bool isReviewed = true; ///< by its origin
    bool isAsSaved = false; ///< by its digest

    /// Or only what the colleague was given.
    bool isCorrection() const { return isReviewed || !isAsSaved; }
};

OfferedRow offeredBy(const SavedRow& row) {
    const std::size_t textStart = row.digest.find('-') + 1;
    const std::string origin = nameKey(row.origin);
    return {row.name, row.text, row.digest.substr(0, textStart),
            origin == originName(Origin::Edited) || origin == originName(Origin::Accepted),
            row.digest.substr(textStart) == textDigest(row.text)};
}

/// Of a table that Crosscap saved, and that a spreadsheet saved again in its own way or with more columns.
std::vector<OfferedRow> resavedRows(const fs::path& file) {
    const DataSource source{.path = file};
    const NameIndex noPictures;
    const std::vector<Proposal> proposals =
        proposeFile(file, {source, noPictures, Rules::Current, true, true});
    if (proposals.size() != 1 || proposals.front().format == Format::Parquet) {
        return {};
    }
    const std::unique_ptr<Records> records = openRecords(proposals.front().part, file, source);
    const std::vector<std::string> known = mapped(records->fields(), nameKey);
    const std::vector<std::string> fields{"file_name", "text", "origin", "digest"};
    if (!std::ranges::all_of(fields,
                             [&](const std::string& field) { return contains(known, nameKey(field)); })) {
        return {};
    }
    std::vector<OfferedRow> rows;
    const auto take = [&](const Row& row, std::size_t /*number*/) {
        const auto cell = [&](std::size_t field) { return std::string(trimmed(joined(row[field], " "))); };
        rows.push_back(offeredBy({.name = cell(0), .text = cell(1), .origin = cell(2), .digest = cell(3)}));
        return true;
    };
    Findings findings;
    records->read(fields, take, findings);
    return rows;
}

std::vector<OfferedRow> offeredRows(const fs::path& file, std::vector<std::string>& warnings) {
    std::vector<OfferedRow> rows;
    ignoreInputError([&] { rows = mapped(readSavedRows(file).rows, offeredBy); });
    if (rows.empty()) {
        rows = resavedRows(file);
    }
    if (rows.empty()) {
        for (const CaptionRecord& record : readReferences({.path = file}, warnings)) {
            for (const std::string& text : record.captions) {
                rows.push_back({record.fileName.empty() ? record.id : record.fileName, text});
            }
        }
    }
    return rows;
}

/// Finds a row's picture by its path from the file, by its name, or else by its content.
class RowFinder {
public:
    RowFinder(const CaptionList& list, const fs::path& file)
        : list_(list), folder_(folderOfFile(file)), byName_(finderOfPictures(*list.pictures)) {
        for (std::size_t item = 0; item < list.contents->size(); ++item) {
            byContent_.emplace(pictureDigest(list.contents->at(item)), item);
        }
    }

    std::optional<std::size_t> find(const OfferedRow& row) const {
        std::error_code absent;
        const fs::path beside = (folder_ / row.name).lexically_normal();
        std::optional<std::size_t> item =
            byName_.find(fs::exists(beside, absent) ? beside.string() : row.name);
        if (row.picture.empty() || (item && pictureDigest(list_.contents->at(*item)) == row.picture)) {
            return item;
        }
        const auto alike = byContent_.find(row.picture);
        return alike == byContent_.end() ? std::nullopt : std::optional(alike->second);
    }

private:
    const CaptionList& list_;
    fs::path folder_;
    ItemFinder byName_;
    std::map<std::string, std::size_t> byContent_;
};

/// Each row goes to the entry of its picture that has its text, or else to the first that is left.
void takeRows(std::vector<OfferedRow> rows, std::vector<std::size_t> entries, const CaptionList& list,
              bool overwrite, Taking& taking) {
    const auto take = [&](const OfferedRow& row, std::size_t entry) {
        const ListedCaption& ours = list.captions[entry];
        const bool isSame = onOneLine(ours.text) == row.text;
        std::erase(entries, entry);
        if (!row.isCorrection() || (isSame && (ours.isReviewed() || !row.isReviewed))) {
            return;
        }
        if ((ours.isReviewed() || ours.marks.rejected || ours.doubt == Doubt::Conflict) && !isSame &&
            !overwrite) {
            taking.conflicts.push_back({entry, row.text});
        } else {
            taking.changes.emplace_back(
                entry, Correction{row.text, isSame ? Origin::Accepted : Origin::Edited, ours.writer});
        }
    };
    std::vector<OfferedRow> others;
    for (OfferedRow& row : rows) {
        const auto same = std::ranges::find(
            entries, row.text, [&](std::size_t entry) { return onOneLine(list.captions[entry].text); });
        if (same != entries.end()) {
            take(row, *same);
        } else {
            others.push_back(std::move(row));
        }
    }
    for (const OfferedRow& row : others) {
        if (!entries.empty()) {
            take(row, entries.front());
        } else if (row.isCorrection()) {
            taking.warnings.push_back(fmt::format(
                R"({}: has more captions in the file than here, so "{}" is not taken)", row.name, row.text));
        }
    }
}

} // namespace

ItemFinder finderOfPictures(const Domain& pictures) {
    return ItemFinder(mapped(pictures.items, [](const Item& item) {
        return ImageNames{item.id, item.file.empty() ? item.image : item.file.string()};
    }));
}

Taking takingFrom(const fs::path& file, const Review& review, bool overwrite) {
    Taking taking;
    const CaptionList list = review.list();
    const RowFinder finder(list, file);
    std::map<std::size_t, std::vector<OfferedRow>> rowsOfItems;
    for (OfferedRow& row : offeredRows(file, taking.warnings)) {
        row.text = onOneLine(row.text);
        if (row.text.empty()) {
            continue;
        }
        if (const std::optional<std::size_t> item = finder.find(row)) {
            rowsOfItems[*item].push_back(std::move(row));
        } else {
            taking.warnings.push_back(
                row.name + (row.picture.empty() ? ": fits no picture of this review, or several"
                                                : ": was written for a picture that this review lacks"));
        }
    }
    if (rowsOfItems.empty()) {
        throw InputError(file, "has no caption for a picture of this review. " + someOf(taking.warnings));
    }
    for (auto& [item, rows] : rowsOfItems) {
        const auto own = std::ranges::equal_range(list.captions, item, {}, &ListedCaption::item);
        takeRows(std::move(rows), firstIndices(own.size(), own.begin() - list.captions.begin()), list,
                 overwrite, taking);
    }
    return taking;
}

} // namespace crosscap
