#include "data/recipes/part_reader.h"

#include "data/containers/json_records.h"
#include "data/containers/parquet.h"
#include "data/reading/names.h"
#include "support/hash.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <span>

namespace crosscap {
namespace {

constexpr std::string_view splitFileMark = "@split_file";

std::string_view firstValue(const Values& values) {
    return values.empty() ? std::string_view() : trimmed(values.front());
}

/// Turns a part's records into entries.
class EntryMaker {
public:
    EntryMaker(const RecipePart& part, Annotations& result, bool keepsColumns)
        : part_(part), result_(result), keepsColumns_(keepsColumns) {}

    /// COCO's images, whose ids the records then give.
    void readImageList(Records& images) {
        images.read(
            withOtherFields(images, {"id", part_.group, "file_name|coco_url|url|id"}),
            [&](const Row& row, std::size_t number) {
                const std::string id(firstValue(row.front()));
                const std::string_view name = firstValue(row[2]);
                if (id.empty()) {
                    result_.findings.skip("images without an id", result_.place(number, "image"));
                    return true;
                }
                // Where several captions of one picture are scored, each has an id of its own.
                const std::size_t entry = result_.keepsBlanks && !listed_.contains(id)
                                              ? result_.newEntry(name)
                                              : result_.entryFor(name);
                result_.entries[entry].item.id = id;
                result_.entries[entry].item.group = firstValue(row[1]);
                keepColumns(entry, row);
                if (const auto known = listed_.try_emplace(id, entry).first; known->second != entry) {
                    throw InputError(
                        result_.file,
                        fmt::format(
                            "gives the id {} to both {} and {}, so their captions cannot be told apart", id,
                            result_.entries[known->second].item.image, name));
                }
                return true;
            },
            result_.findings);
    }

    void read(Records& records) {
        unit_ = !part_.imageList.empty()                ? "annotation"
                : part_.container == Container::Parquet ? "row"
                                                        : records.unit();
        if (!part_.embedded.empty()) {
            cellsByRow_ = parquetCellsByRow(result_.file, part_.embedded);
        }
        std::vector<std::string> fields{part_.image, part_.folder, part_.id,   part_.number,
                                        part_.split, part_.label,  part_.group};
        append(fields, part_.captions);
        append(fields, part_.skipIf);
        records.read(
            withOtherFields(records, fields),
            [&](const Row& row, std::size_t number) {
                add(row, number);
                return true;
            },
            result_.findings);
    }

private:
    enum Field : std::size_t { Image, Folder, Id, Number, SplitName, Label, Group, FirstCaption };

    std::span<const Values> captionsIn(const Row& row) const {
        return std::span(row).subspan(FirstCaption, part_.captions.size());
    }

    /// Notes which fields it has added.
    std::vector<std::string> withOtherFields(Records& records, std::vector<std::string> fields) {
        constexpr std::size_t mostOthers = 100;
        otherFields_.clear();
        for (const std::string& field : keepsColumns_ ? records.fields() : std::vector<std::string>()) {
            if ((field == part_.group || !contains(fields, field)) && otherFields_.size() < mostOthers) {
                otherFields_.push_back(field);
            }
        }
        append(fields, otherFields_);
        return fields;
    }

    void keepColumns(std::size_t entry, const Row& row) {
        const std::span<const Values> others = std::span(row).last(otherFields_.size());
        for (std::size_t field = 0; field < others.size(); ++field) {
            for (const std::string& value : others[field]) {
                std::string& kept = result_.entries[entry]
                                        .columns.try_emplace(otherFields_[field], trimmed(value))
                                        .first->second;
                if (kept != trimmed(value)) {
                    kept.clear();
                }
            }
        }
    }

    void add(const Row& row, std::size_t number) {
        if (!part_.embedded.empty()) {
            addEmbedded(row, number);
            return;
        }
        if (part_.image.empty()) {
            for (const std::string& sentence : captionsIn(row) | std::views::join) {
                result_.addSentence(sentence, number);
            }
            return;
        }
        bool named = false;
        for (const std::string& value : row[Image]) {
            const std::string image = imageNameIn(value, part_);
            // Totals, units and rulers have something in the image column, but no file name.
            if (!image.empty() && (!part_.namesFiles || image.find('.') != std::string::npos)) {
                named = true;
                addImage(image, row, number);
            }
        }
        if (!named) {
            result_.findings.skip(part_.container == Container::Tokens
                                      ? "lines that are not an image name and a caption"
                                      : "rows that name no image",
                                  result_.place(number, unit_));
        }
    }

    void addImage(const std::string& image, const Row& row, std::size_t number) {
        const auto known = listed_.find(image);
        if (known == listed_.end() && !listed_.empty() && !result_.keepsBlanks) {
            result_.findings.skip("captions of images that the file does not list",
                                  fmt::format("{} (image_id {})", result_.place(number, unit_), image));
            return;
        }
        fill(known != listed_.end() ? known->second : result_.entryFor(image, firstValue(row[Folder])), row,
             number);
    }

    void addEmbedded(const Row& row, std::size_t number) {
        const std::vector<std::int64_t>& cells = cellsByRow_.at(number - 1);
        if (cells.empty()) {
            result_.findings.skip("rows that name no image", result_.place(number, unit_));
        }
        const bool namesEach = cells.size() == 1 ? !row[Image].empty() : row[Image].size() == cells.size();
        for (std::size_t place = 0; place < cells.size(); ++place) {
            fill(embeddedEntry(cells[place], namesEach ? trimmed(row[Image][place]) : ""), row, number);
        }
    }

    /// Cells are told apart by their place or their picture, since many may have one name, or none.
    std::size_t embeddedEntry(std::int64_t index, std::string_view name) {
        const std::uint64_t key =
            part_.joinCopies ? hash64(*parquetBytes(result_.file, part_.embedded, index)) : index;
        const auto [known, added] = embedded_.try_emplace(key, result_.entries.size());
        if (added) {
            const std::string image =
                name.empty() ? fmt::format("{}-{}", result_.file.stem().string(), index) : std::string(name);
            result_.entries.push_back(
                {{.image = image, .file = result_.file / part_.embedded / std::to_string(index)},
                 cleanPath(image)});
        }
        return known->second;
    }

    void fill(std::size_t entry, const Row& row, std::size_t number) {
        keepColumns(entry, row);
        Item& item = result_.entries[entry].item;
        if (part_.uploadHash == UploadHash::InFilesToo) {
            item.id = fs::path(withoutUploadHash(item.image)).stem();
        }
        for (const auto& [field, text] :
             {std::pair{Id, &item.id}, {Number, &item.number}, {Label, &item.label}, {Group, &item.group}}) {
            if (!row[field].empty()) {
                *text = firstValue(row[field]);
            }
        }
        if (!part_.split.empty() || !part_.splitIs.empty()) {
            result_.setSplit(entry, part_.split.empty() ? part_.splitIs : firstValue(row[SplitName]));
        }
        for (std::size_t flag = 0; flag < part_.skipIf.size(); ++flag) {
            const std::string value =
                lowerAscii(firstValue(row[FirstCaption + part_.captions.size() + flag]));
            if (value == "true" || value == "1") {
                const std::string& name = part_.skipIf[flag];
                result_.findings.skip(name.substr(name.starts_with("is_") ? 3 : 0) + " captions", item.image);
                return;
            }
        }
        addCaptions(entry, row, number);
    }

    void addCaptions(std::size_t entry, const Row& row, std::size_t number) {
        // In a table, some of several caption columns are often empty.
        const bool isTable = part_.imageList.empty() && part_.container != Container::Tokens &&
                             result_.format != Format::Karpathy;
        const bool takesBlanks = !isTable || (result_.keepsBlanks && part_.captions.size() == 1);
        if (part_.repeatsLists && part_.captions.size() == 1 && !captionsIn(row).front().empty() &&
            captionsIn(row).front() == result_.entries[entry].item.captions) {
            return;
        }
        bool any = false;
        for (const std::string& caption : captionsIn(row) | std::views::join) {
            if (takesBlanks || !trimmed(caption).empty()) {
                any = true;
                result_.addCaption(entry, caption);
            }
        }
        if (!any && !part_.captions.empty()) {
            result_.findings.skip(isTable ? "rows without a caption" : "captions that are empty or not text",
                                  isTable ? result_.place(number, unit_) : result_.entries[entry].item.image);
        }
    }

    const RecipePart& part_;
    Annotations& result_;
    bool keepsColumns_;
    std::vector<std::string> otherFields_;
    std::string_view unit_;
    std::unordered_map<std::string, std::size_t> listed_;
    std::unordered_map<std::uint64_t, std::size_t> embedded_;
    std::vector<std::vector<std::int64_t>> cellsByRow_;
};

RowOpener rowsOf(const RecipePart& part, const fs::path& file, const DataSource& source) {
    if (part.container == Container::Xlsx) {
        for (const auto& [name, rows] : xlsxSheets(file, part.edition == 1)) {
            if (name == part.sheet) {
                return rows;
            }
        }
        throw InputError(file, fmt::format("has no sheet '{}'", part.sheet));
    }
    std::vector<std::string> texts;
    texts.push_back(readTextFile(file, part.encoding));
    for (const std::string& other : part.alignedWith) {
        texts.push_back(readTextFile(recipeFile(other, source), part.encoding));
    }
    if (part.container == Container::Lines || part.container == Container::Aligned) {
        return alignedRows(std::move(texts), file);
    }
    auto text = std::make_shared<const std::string>(std::move(texts.front()));
    if (part.container == Container::Tokens) {
        return tokenRows(std::move(text));
    }
    if (part.container != Container::Delimited || part.separator.size() != 1) {
        throw InputError(file, "has a recipe without a container, or without a separator of one character");
    }
    return delimitedRows(std::move(text), part.separator.front(), file);
}

} // namespace

std::string recipeName(const fs::path& file, const DataSource& source) {
    if (file == source.path) {
        return ".";
    }
    if (const fs::path inside = source.splitFile.empty() ? ".." : file.lexically_relative(source.splitFile);
        *inside.begin() != "..") {
        return inside == "." ? std::string(splitFileMark) : (splitFileMark / inside).string();
    }
    const bool isFolder = fs::is_directory(source.path);
    const fs::path relative = file.lexically_relative(isFolder ? source.path : source.path.parent_path());
    return relative == "." ? "./" : relative.string();
}

fs::path recipeFile(const std::string& name, const DataSource& source) {
    if (name == ".") {
        return source.path;
    }
    if (name.starts_with(splitFileMark)) {
        return source.splitFile.native() + name.substr(splitFileMark.size());
    }
    const fs::path file =
        ((fs::is_directory(source.path) ? source.path : source.path.parent_path()) / name).lexically_normal();
    return file.has_filename() ? file : file.parent_path();
}

std::string imageNameIn(std::string_view value, const RecipePart& part) {
    const std::string_view name = withoutCaptionNumber(trimmed(value));
    if (part.container == Container::Tokens && !part.bareIds && name == trimmed(value) &&
        !looksLikeImage(name)) {
        return "";
    }
    return std::string(part.uploadHash == UploadHash::InRecords ? withoutUploadHash(name) : name);
}

std::unique_ptr<Records> openRecords(const RecipePart& part, const fs::path& file, const DataSource& source) {
    if (part.container == Container::Json) {
        return jsonRecords(std::make_shared<JsonFile>(readTextFile(file, part.encoding), file), part.records,
                           part.shape);
    }
    if (part.container == Container::Parquet) {
        return jsonRecords(std::make_shared<JsonFile>(parquetLines(file), file), "", JsonShape::List);
    }
    GridLayout layout = part.grid;
    layout.restSeparator = part.restIsCaption ? part.separator : "";
    if (part.container != Container::Delimited && part.container != Container::Xlsx) {
        layout.columns = part.container == Container::Tokens ? 2 : 1 + std::ssize(part.alignedWith);
    }
    return gridRecords(rowsOf(part, file, source), layout, file);
}

Annotations readPart(const RecipePart& part, const fs::path& file, const DataSource& source,
                     const PartReading& how) {
    if (part.container == Container::Sidecars) {
        return readSidecars(part, file, source, how.job);
    }
    if (part.container == Container::Shard) {
        return readShard(part, file);
    }
    Annotations result(file, formatNamed(part.name));
    result.synthetic = part.synthetic;
    result.keepsBlanks = how.forScores;
    EntryMaker maker(part, result, how.keepsColumns);
    std::unique_ptr<Records> records;
    if (part.container == Container::Json && !part.imageList.empty()) {
        const auto json = std::make_shared<JsonFile>(readTextFile(file, part.encoding), file);
        maker.readImageList(*jsonRecords(json, part.imageList, JsonShape::List));
        records = jsonRecords(json, part.records, part.shape);
    } else {
        records = openRecords(part, file, source);
    }
    if (result.format != Format::FlickrTokens && part.container != Container::Lines) {
        result.columns = records->fields();
        result.imageColumn = part.image;
        result.captionColumn = joined(part.captions, ",");
    }
    result.numericNames = records->holdsNumber(part.image);
    maker.read(*records);
    return result;
}

} // namespace crosscap
