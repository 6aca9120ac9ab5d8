#include "review/caption_files.h"

#include "data/reading/names.h"
#include "support/hash.h"
#include "support/strings.h"

#include <fmt/format.h>

#include <set>

namespace crosscap {
namespace {

/// Whether `datasets` takes a folder or a file of this name for one of a split. It then reads no metadata
/// above that.
bool namesDatasetsSplit(std::string name) {
    static const std::set<std::string_view> words{"train", "training", "validation", "valid", "dev",
                                                  "val",   "test",     "testing",    "eval",  "evaluation"};
    std::ranges::replace_if(
        name,
        [](char sign) { return std::string_view("-._0123456789").find(sign) != std::string_view::npos; },
        ' ');
    return std::ranges::any_of(splitAt(name, ' '),
                               [](std::string_view word) { return words.contains(word); });
}

/// Empty if it does load.
std::string whyUnloadable(const fs::path& file, const std::vector<SavedRow>& rows) {
    const std::string wanted = "metadata" + lowerAscii(file.extension().native());
    for (const SavedRow& row : rows) {
        if (row.name.starts_with("../") || !fs::is_regular_file(folderOfFile(file) / row.name)) {
            return fmt::format("it reads only picture files in or below the file's folder, and {} is none. "
                               "Save it as {} among the pictures",
                               row.name, wanted);
        }
        for (const std::string_view part : splitAt(row.name, '/')) {
            if (namesDatasetsSplit(std::string(part))) {
                return part == baseName(row.name)
                           ? fmt::format(
                                 "it takes {} for a file of a split, by its name. Rename such pictures", part)
                           : fmt::format("it takes {} for the folder of a split, and ignores a file above "
                                         "those. Save a {} in each of them",
                                         part, wanted);
            }
        }
    }
    return file.filename() == wanted ? "" : "it reads only a file that is named " + wanted;
}

} // namespace

void checkCaptionFileName(const fs::path& file) {
    checkSavedFormat(file);
    if (fs::is_directory(file)) {
        throw InputError(file, "is a folder");
    }
    const AtomicFile tried(savingPlace(file));
}

fs::path folderOfFile(const fs::path& file) {
    return fs::weakly_canonical(fs::absolute(file).parent_path());
}

std::string nameFrom(const fs::path& folder, const Item& item) {
    if (item.file.empty()) {
        return item.image;
    }
    // Through the real folders, since ".." does not go back through a link.
    return (folderOfFile(item.file) / item.file.filename()).lexically_relative(folder).string();
}

std::string pictureDigest(std::string_view content) {
    return std::string(content.substr(0, 16)) + '-';
}

std::string textDigest(std::string_view text) {
    return digest(text).substr(0, 8);
}

std::vector<SavedRow> rowsOf(const CaptionList& list, const fs::path& folder, SaveReport& report) {
    // A data set keeps its ids if all are numbers, so that results for it still fit.
    const bool keepsIds = std::ranges::all_of(list.captions, [&](const ListedCaption& caption) {
        const std::string& id = list.itemOf(caption).id;
        return std::to_string(parseInteger(id).value_or(-1)) == id;
    });
    std::vector<SavedRow> rows;
    for (const ListedCaption& caption : list.captions) {
        const Item& item = list.itemOf(caption);
        std::string name = nameFrom(folder, item);
        const std::string content = list.contents ? list.contents->at(caption.item) : "";
        if (parseJson(toJsonText(name)) != name) {
            report.warnings.push_back(item.image +
                                      ": its name is not UTF-8, so its caption can be saved only beside it");
        } else if (!trimmed(caption.text).empty()) {
            rows.push_back({std::move(name), caption.text, originName(caption.origin), caption.writer,
                            item.split ? splitWord(*item.split) : "",
                            content.empty() ? "" : pictureDigest(content) + textDigest(caption.text),
                            keepsIds ? parseInteger(item.id) : std::nullopt});
        }
    }
    report.captions = rows.size();
    return rows;
}

void noteIfUnloadable(const fs::path& file, const std::vector<SavedRow>& rows, SaveReport& report) {
    if (lowerAscii(file.extension().native()) != ".jsonl" && file.filename() != "metadata.csv") {
        return;
    }
    if (const std::string cause = whyUnloadable(file, rows); !cause.empty()) {
        report.notes.push_back(
            fmt::format("{} is saved, but Hugging Face's datasets will not load it with its pictures: {}.",
                        file.filename().string(), cause));
    }
}

SaveReport writeCaptionFile(const fs::path& file, const CaptionList& list, const fs::path& folder) {
    SaveReport report;
    const SavedRows saved{rowsOf(list, folder.empty() ? folderOfFile(file) : folder, report)};
    if (saved.rows.empty()) {
        throw InputError(report.warnings.empty() ? "there is no caption to save" : report.warnings.front());
    }
    writeSavedRows(file, saved);
    noteIfUnloadable(file, saved.rows, report);
    return report;
}

} // namespace crosscap
