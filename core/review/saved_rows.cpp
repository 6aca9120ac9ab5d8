#include "review/saved_rows.h"

#include "data/containers/grid.h"
#include "data/containers/saved_columns.h"
#include "support/escaping.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <map>

namespace crosscap {
namespace {

enum class FileKind { Csv, JsonLines, Coco };

FileKind kindOf(const fs::path& file) {
    const std::string extension = lowerAscii(file.extension().native());
    if (extension != ".csv" && extension != ".jsonl" && extension != ".json") {
        throw InputError(file, "must end in .csv, .jsonl or .json (COCO)");
    }
    return extension == ".csv" ? FileKind::Csv : extension == ".json" ? FileKind::Coco : FileKind::JsonLines;
}

struct SavedColumn {
    const char* name;
    std::string SavedRow::* field;
    bool isOptional = false; ///< a file has it only if some row has a value
};

constexpr std::array<SavedColumn, 6> rowColumns{{{"file_name", &SavedRow::name},
                                                 {"text", &SavedRow::text},
                                                 {"origin", &SavedRow::origin},
                                                 {"writer", &SavedRow::writer},
                                                 {"split", &SavedRow::split, true},
                                                 {"digest", &SavedRow::digest, true}}};

std::vector<SavedColumn> columnsOf(const std::vector<SavedRow>& rows) {
    std::vector<SavedColumn> columns;
    std::ranges::copy_if(rowColumns, std::back_inserter(columns), [&](const SavedColumn& column) {
        return !column.isOptional || !std::ranges::all_of(rows, &std::string::empty, column.field);
    });
    return columns;
}

std::string csvOf(const std::vector<SavedRow>& rows) {
    const std::vector<SavedColumn> columns = columnsOf(rows);
    std::vector<std::string> cells =
        mapped(columns, [](const SavedColumn& column) { return std::string(column.name); });
    std::string text = joined(cells, ",") + '\n';
    for (const SavedRow& row : rows) {
        std::ranges::transform(columns, cells.begin(), [&](const SavedColumn& column) {
            const std::string& value = row.*column.field;
            const bool isOurWord =
                (column.isOptional || column.field == &SavedRow::origin) &&
                std::ranges::all_of(value, [](char letter) { return letter >= 'a' && letter <= 'z'; });
            return isOurWord ? value : csvText(value);
        });
        text += joined(cells, ",") + '\n';
    }
    return text;
}

std::string jsonLinesOf(const std::vector<SavedRow>& rows) {
    const std::vector<SavedColumn> columns = columnsOf(rows);
    std::string text;
    for (const SavedRow& row : rows) {
        Json line = row.record;
        for (const SavedColumn& column : columns) {
            line[column.name] = row.*column.field;
        }
        text += toJsonText(line) + '\n';
    }
    return text;
}

std::string cocoOf(const SavedRows& saved) {
    Json coco = saved.coco.is_object() ? saved.coco
                                       : Json{{"info", {{"description", "Captions saved by Crosscap"}}},
                                              {"licenses", Json::array()},
                                              {"type", "captions"}};
    std::map<std::int64_t, Json> oldImages;
    for (const Json& image : coco.value("images", Json::array())) {
        oldImages[image.at("id")] = image;
    }
    std::int64_t lastImage = oldImages.empty() ? 0 : oldImages.rbegin()->first;
    std::int64_t lastCaption = 0;
    for (const SavedRow& row : saved.rows) {
        lastImage = std::max(lastImage, row.imageId.value_or(0));
        lastCaption = std::max(lastCaption, row.record.value("id", std::int64_t{0}));
    }
    coco["images"] = Json::array();
    coco["annotations"] = Json::array();
    std::map<std::string, std::int64_t> ids;
    for (const SavedRow& row : saved.rows) {
        if (!ids.contains(row.name)) {
            const std::int64_t id = row.imageId ? *row.imageId : ++lastImage;
            ids[row.name] = id;
            Json& image = coco["images"].emplace_back(oldImages[id]);
            image["id"] = id;
            image["file_name"] = row.name;
        }
        Json& annotation = coco["annotations"].emplace_back(row.record);
        annotation.update({{"image_id", ids.at(row.name)},
                           {"caption", row.text},
                           {"origin", row.origin},
                           {"writer", row.writer}});
        if (!row.digest.empty()) {
            annotation["digest"] = row.digest;
        }
        if (!annotation.contains("id")) {
            annotation["id"] = ++lastCaption;
        }
    }
    // In ASCII, since COCO's tools read it in the system's encoding.
    return coco.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

SavedRows csvRows(const std::string& text, const fs::path& file) {
    const RowOpener open = delimitedRows(std::make_shared<const std::string>(text), ',', file);
    const std::unique_ptr<RowSource> lines = open();
    Cells header;
    if (!lines->next(header) || !hasSavedColumns(header)) {
        throw InputError("it has other columns");
    }
    SavedRows saved;
    for (Cells cells; lines->next(cells);) {
        SavedRow& row = saved.rows.emplace_back();
        for (std::size_t place = 0; place < std::max(cells.size(), header.size()); ++place) {
            const auto* const column =
                std::ranges::find(rowColumns, place < header.size() ? header[place] : "", &SavedColumn::name);
            if (column == rowColumns.end()) {
                throw InputError("it has other columns");
            }
            row.*column->field = place < cells.size() ? csvTextUndone(cells[place]) : "";
        }
    }
    return saved;
}

SavedRow rowFrom(const Json& record, std::string name, const char* textKey) {
    return {.name = std::move(name),
            .text = record.at(textKey),
            .origin = record.at("origin"),
            .writer = record.at("writer"),
            .split = record.value("split", ""),
            .digest = record.value("digest", ""),
            .record = record};
}

/// Throws InputError or Json::exception.
SavedRows rowsIn(const std::string& text, const fs::path& file) {
    if (kindOf(file) == FileKind::Csv) {
        return csvRows(text, file);
    }
    SavedRows saved;
    if (kindOf(file) == FileKind::JsonLines) {
        for (const std::string_view line : splitAt(text, '\n')) {
            if (!trimmed(line).empty()) {
                const Json record = parseJsonText(line, file);
                saved.rows.push_back(rowFrom(record, record.at("file_name"), "text"));
            }
        }
        return saved;
    }
    saved.coco = parseJsonText(text, file);
    Json names = Json::object();
    for (const Json& image : saved.coco.at("images")) {
        names[std::to_string(image.at("id").get<std::int64_t>())] = image.at("file_name");
    }
    for (const Json& annotation : saved.coco.at("annotations")) {
        const auto id = annotation.at("image_id").get<std::int64_t>();
        saved.rows.emplace_back(rowFrom(annotation, names.at(std::to_string(id)), "caption")).imageId = id;
    }
    if (saved.rows.empty()) {
        throw InputError("it has no captions");
    }
    return saved;
}

} // namespace

void checkSavedFormat(const fs::path& file) {
    kindOf(file);
}

SavedRows readSavedRows(const fs::path& file) {
    constexpr const char* refusal =
        "exists, and is no file of captions as Crosscap saves them. Name another, or give --overwrite";
    try {
        const std::string text = fs::exists(file) ? readTextFile(file) : "";
        return trimmed(text).empty() ? SavedRows() : rowsIn(text, file);
    } catch (const InputError&) {
        throw InputError(file, refusal);
    } catch (const Json::exception&) {
        throw InputError(file, refusal);
    }
}

void writeSavedRows(const fs::path& file, const SavedRows& saved) {
    const FileKind kind = kindOf(file);
    writeFileAtomically(savingPlace(file), kind == FileKind::Csv    ? csvOf(saved.rows)
                                           : kind == FileKind::Coco ? cocoOf(saved)
                                                                    : jsonLinesOf(saved.rows));
}

} // namespace crosscap
