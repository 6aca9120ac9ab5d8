#include "review/caption_files.h"

#include "data/containers/grid.h"
#include "data/containers/saved_columns.h"
#include "data/reading/names.h"
#include "support/escaping.h"
#include "support/json.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <fmt/format.h>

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

struct SavedRow {
    std::string name;
    const ListedCaption* caption;
    const Item* item;
};

std::vector<SavedRow> rowsOf(const CaptionList& list, const fs::path& folder, SaveReport& report) {
    std::vector<SavedRow> rows;
    for (const ListedCaption& caption : list.captions) {
        const Item& item = list.itemOf(caption);
        std::string name = nameFrom(folder, item);
        if (parseJson(toJsonText(name)) != name) {
            report.warnings.push_back(item.image +
                                      ": its name is not UTF-8, so its caption can be saved only beside it");
        } else if (!trimmed(caption.text).empty()) {
            rows.push_back({std::move(name), &caption, &item});
        }
    }
    report.captions = rows.size();
    return rows;
}

bool anyHasSplit(const std::vector<SavedRow>& rows) {
    return std::ranges::any_of(rows, [](const SavedRow& row) { return row.item->split.has_value(); });
}

std::string splitCell(const SavedRow& row) {
    return row.item->split ? splitWord(*row.item->split) : "";
}

std::string csvLines(const std::vector<SavedRow>& rows) {
    const bool withSplit = anyHasSplit(rows);
    std::string text;
    for (const SavedRow& row : rows) {
        text += fmt::format("{},{},{},{}{}\n", csvText(row.name), csvText(row.caption->text),
                            originName(row.caption->origin), csvText(row.caption->writer),
                            withSplit ? ',' + splitCell(row) : "");
    }
    return text;
}

std::string jsonLines(const std::vector<SavedRow>& rows) {
    const bool withSplit = anyHasSplit(rows);
    std::string text;
    for (const SavedRow& row : rows) {
        Json line{{"file_name", row.name},
                  {"text", row.caption->text},
                  {"origin", originName(row.caption->origin)},
                  {"writer", row.caption->writer}};
        if (withSplit) {
            line["split"] = splitCell(row);
        }
        text += toJsonText(line) + '\n';
    }
    return text;
}

std::int64_t highestId(const Json& records) {
    std::int64_t highest = 0;
    for (const Json& record : records) {
        highest = std::max(highest, record.at("id").get<std::int64_t>());
    }
    return highest;
}

/// A new file keeps the data set's ids if all are numbers, so that results for it still fit.
std::string cocoText(Json coco, const std::vector<SavedRow>& rows) {
    const bool keepsIds = coco.at("images").empty() && std::ranges::all_of(rows, [](const SavedRow& row) {
                              return std::to_string(parseInteger(row.item->id).value_or(-1)) == row.item->id;
                          });
    std::int64_t lastImage = highestId(coco.at("images"));
    std::int64_t lastCaption = highestId(coco.at("annotations"));
    std::map<std::string, std::int64_t> ids;
    for (const SavedRow& row : rows) {
        if (!ids.contains(row.name)) {
            ids[row.name] = keepsIds ? parseInteger(row.item->id).value() : ++lastImage;
            coco["images"].push_back({{"id", ids.at(row.name)}, {"file_name", row.name}});
        }
        coco["annotations"].push_back({{"id", ++lastCaption},
                                       {"image_id", ids.at(row.name)},
                                       {"caption", row.caption->text},
                                       {"origin", originName(row.caption->origin)},
                                       {"writer", row.caption->writer}});
    }
    // In ASCII, since COCO's tools read it in the system's encoding.
    return coco.dump(1, ' ', true, Json::error_handler_t::replace) + '\n';
}

fs::path folderOfFile(const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file).parent_path());
}

/// Throws InputError or Json::exception.
SavedCaptions savedIn(const fs::path& file) {
    const auto text = std::make_shared<const std::string>(readTextFile(file));
    SavedCaptions saved;
    const auto take = [&](std::string_view origin, std::string_view writer) {
        if (origin == originName(Origin::Model)) {
            saved.writers.emplace(writer);
        }
    };
    const auto takeFrom = [&](const Json& record) {
        take(record.at("origin").get<std::string>(), record.at("writer").get<std::string>());
    };
    if (kindOf(file) == FileKind::Csv) {
        const std::unique_ptr<RowSource> rows = delimitedRows(text, ',', file)();
        Cells cells;
        if (!rows->next(cells) || !hasSavedColumns(cells) || cells.size() > savedColumns.size()) {
            throw InputError("it has other columns");
        }
        while (rows->next(cells)) {
            cells.resize(savedColumns.size());
            saved.pictures.emplace(csvTextUndone(cells.front()));
            take(cells[2], csvTextUndone(cells.back()));
        }
    } else if (kindOf(file) == FileKind::JsonLines) {
        for (const std::string_view line : splitAt(trimmed(*text), '\n')) {
            const Json record = parseJsonText(line, file);
            saved.pictures.insert(record.at("file_name").get<std::string>());
            takeFrom(record);
        }
    } else {
        const Json coco = parseJsonText(*text, file);
        for (const Json& image : coco.at("images")) {
            saved.pictures.insert(image.at("file_name").get<std::string>());
        }
        std::ranges::for_each(coco.at("annotations"), takeFrom);
        if (highestId(coco.at("images")) < 0 || highestId(coco.at("annotations")) == 0) {
            throw InputError("it has no captions");
        }
    }
    return saved;
}

} // namespace

void checkCaptionFileName(const fs::path& file) {
    kindOf(file);
    if (fs::is_directory(file)) {
        throw InputError(file, "is a folder");
    }
    const AtomicFile tried(file);
}

std::string nameFrom(const fs::path& folder, const Item& item) {
    if (item.file.empty()) {
        return item.image;
    }
    // Through the real folders, since ".." does not go back through a link.
    return (folderOfFile(item.file) / item.file.filename()).lexically_relative(folder).string();
}

SaveReport writeCaptionFile(const fs::path& file, const CaptionList& list, const fs::path& folder) {
    const FileKind kind = kindOf(file);
    SaveReport report;
    const std::vector<SavedRow> rows = rowsOf(list, folder.empty() ? folderOfFile(file) : folder, report);
    if (rows.empty()) {
        throw InputError(report.warnings.empty() ? "there is no caption to save" : report.warnings.front());
    }
    const std::string header =
        fmt::format("{}{}\n", fmt::join(savedColumns, ","), anyHasSplit(rows) ? ",split" : "");
    const Json noCoco{{"info", {{"description", "Captions saved by Crosscap"}}},
                      {"licenses", Json::array()},
                      {"type", "captions"},
                      {"images", Json::array()},
                      {"annotations", Json::array()}};
    writeFileAtomically(file, kind == FileKind::Csv    ? header + csvLines(rows)
                              : kind == FileKind::Coco ? cocoText(noCoco, rows)
                                                       : jsonLines(rows));
    return report;
}

SavedCaptions readSavedCaptions(const fs::path& file) {
    constexpr const char* refusal =
        "exists, and is no file of captions as Crosscap saves them. Name another, or give --overwrite";
    try {
        return savedIn(file);
    } catch (const InputError&) {
        throw InputError(file, refusal);
    } catch (const Json::exception&) {
        throw InputError(file, refusal);
    }
}

SaveReport addToCaptionFile(const fs::path& file, const CaptionList& list) {
    const SavedCaptions saved = readSavedCaptions(file);
    SaveReport report;
    std::vector<SavedRow> rows = rowsOf(list, folderOfFile(file), report);
    report.captions -=
        std::erase_if(rows, [&](const SavedRow& row) { return saved.pictures.contains(row.name); });
    if (rows.empty()) {
        return report;
    }
    const std::string text = readTextFile(file);
    const FileKind kind = kindOf(file);
    writeFileAtomically(file, kind == FileKind::Coco
                                  ? cocoText(parseJsonText(text, file), rows)
                                  : text + (text.ends_with('\n') ? "" : "\n") +
                                        (kind == FileKind::Csv ? csvLines(rows) : jsonLines(rows)));
    return report;
}

} // namespace crosscap
