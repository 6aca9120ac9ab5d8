#include "review/growing_file.h"

#include "data/import.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

std::string pictureOf(const SavedRow& row) {
    return row.digest.substr(0, row.digest.find('-') + 1);
}

bool isUntouched(const SavedRow& row) {
    return row.origin == originName(Origin::Model) && row.digest == pictureOf(row) + textDigest(row.text);
}

std::set<std::string> namesIn(const std::vector<SavedRow>& rows) {
    std::set<std::string> names;
    std::ranges::transform(rows, std::inserter(names, names.end()), &SavedRow::name);
    return names;
}

/// Of a file in any format that `add` reads; none if it cannot be read.
std::vector<SavedRow> rowsOfAnyFile(const fs::path& file) {
    try {
        return readSavedRows(file).rows;
    } catch (const InputError& foreign) {
        spdlog::debug("{}", foreign.what());
    }
    try {
        CaptionList list{std::make_shared<const Domain>(importData({.path = file}).domain)};
        for (std::size_t item = 0; item < list.pictures->items.size(); ++item) {
            for (const std::string& text : list.pictures->items[item].captions) {
                list.captions.push_back({item, text});
            }
        }
        SaveReport unused;
        return rowsOf(list, folderOfFile(file), unused);
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

GrowingFile::GrowingFile(fs::path file, const CaptionList& pictures, std::string writer)
    : file_(std::move(file)), folder_(folderOfFile(file_)), writer_(std::move(writer)) {
    for (const Item& item : pictures.pictures->items) {
        names_.push_back(nameFrom(folder_, item));
        digests_[names_.back()] = pictureDigest(pictures.contents->at(names_.size() - 1));
    }
}

SavedRows GrowingFile::readToAdd() const {
    SavedRows saved = readSavedRows(file_);
    std::set<std::string> writers;
    for (const SavedRow& row : saved.rows) {
        if (row.origin == originName(Origin::Model)) {
            writers.insert(row.writer);
        }
    }
    if (!writers.empty() && !writers.contains(writer_)) {
        throw InputError(
            file_,
            fmt::format(
                "holds captions by '{}', and these would be by '{}'. Name another file, or give --overwrite",
                *writers.begin(), writer_));
    }
    return saved;
}

bool GrowingFile::fits(const SavedRow& row) const {
    const auto now = digests_.find(row.name);
    return now != digests_.end() && now->second == pictureOf(row);
}

bool GrowingFile::followRenamed(std::vector<SavedRow>& rows) const {
    std::set<std::string> served;
    for (const SavedRow& row : rows) {
        if (fits(row)) {
            served.insert(row.name);
        }
    }
    std::multimap<std::string, std::string> waiting; // names by digest
    for (const auto& [name, digest] : digests_) {
        if (!served.contains(name)) {
            waiting.emplace(digest, name);
        }
    }
    std::map<std::pair<std::string, std::string>, std::string> newNames; // a picture may have several rows
    for (SavedRow& row : rows) {
        const std::pair former(row.name, pictureOf(row));
        const auto found = waiting.find(former.second);
        std::error_code absent;
        if (!newNames.contains(former) && found != waiting.end() && !fits(row) &&
            (digests_.contains(row.name) || !fs::exists(folder_ / row.name, absent))) {
            newNames[former] = waiting.extract(found).mapped();
        }
        row.name = newNames.contains(former) ? newNames.at(former) : row.name;
    }
    return !newNames.empty();
}

bool GrowingFile::reconcile(std::vector<SavedRow>& rows, std::vector<std::string>& warnings) const {
    const auto warn = [&](const SavedRow& row) {
        warnings.push_back(fmt::format("{}: has changed since its caption was saved in {}. That may be your "
                                       "own, so it stays; delete its row for a new one",
                                       row.name, file_.filename().string()));
    };
    bool changed = false;
    for (SavedRow& row : rows) {
        if (!row.digest.empty() || !digests_.contains(row.name)) {
            continue;
        }
        // A row that was typed in, or is of an earlier release, does not say whether a person edited it.
        if (fs::last_write_time(folder_ / row.name) > fs::last_write_time(file_)) {
            warn(row);
        }
        row.digest = digests_.at(row.name);
        changed = true;
    }
    changed = followRenamed(rows) || changed;
    const auto isOutdated = [&](const SavedRow& row) { return digests_.contains(row.name) && !fits(row); };
    changed =
        std::erase_if(rows, [&](const SavedRow& row) { return isOutdated(row) && isUntouched(row); }) > 0 ||
        changed;
    for (const SavedRow& row : rows) {
        if (isOutdated(row)) {
            warn(row);
        }
    }
    return changed;
}

std::vector<bool> GrowingFile::captioned() const {
    SavedRows saved = readToAdd();
    std::vector<std::string> reportedOnAdding;
    reconcile(saved.rows, reportedOnAdding);
    const std::set<std::string> names = namesIn(saved.rows);
    std::vector<bool> has;
    std::ranges::transform(names_, std::back_inserter(has),
                           [&](const std::string& name) { return names.contains(name); });
    return has;
}

SaveReport GrowingFile::add(const CaptionList& list, const Job& job) const {
    SaveReport report;
    std::vector<SavedRow> fresh = rowsOf(list, folder_, report);
    if (fresh.empty() && !fs::exists(file_)) {
        return report;
    }
    const FileLock turn = FileLock::awaitReplaceable(savingPlace(file_), job);
    SavedRows saved = readToAdd();
    const bool changed = reconcile(saved.rows, report.warnings);
    const std::set<std::string> names = namesIn(saved.rows);
    report.captions -= std::erase_if(fresh, [&](const SavedRow& row) { return names.contains(row.name); });
    if (changed || !fresh.empty()) {
        std::ranges::move(fresh, std::back_inserter(saved.rows));
        writeSavedRows(file_, saved);
    }
    noteIfUnloadable(file_, saved.rows, report);
    return report;
}

SaveReport GrowingFile::replace(const CaptionList& list, const std::vector<fs::path>& paths,
                                const Job& job) const {
    SaveReport report;
    SavedRows saved{rowsOf(list, folder_, report)};
    if (saved.rows.empty()) {
        return report;
    }
    const FileLock turn = FileLock::awaitReplaceable(savingPlace(file_), job);
    std::vector<SavedRow> old = rowsOfAnyFile(file_);
    std::vector<std::string> ofReplacedRows;
    reconcile(old, ofReplacedRows);
    const std::set<std::string> renewed = namesIn(saved.rows);
    for (SavedRow& row : old) {
        const fs::path picture = (folder_ / row.name).lexically_normal();
        const auto holdsIt = [&](const fs::path& path) {
            return fs::is_directory(path) ? picture.native().starts_with((fs::canonical(path) / "").native())
                                          : picture == folderOfFile(path) / path.filename();
        };
        if (!renewed.contains(row.name) && std::ranges::any_of(paths, holdsIt) && fs::exists(picture)) {
            saved.rows.push_back(std::move(row));
        }
    }
    writeSavedRows(file_, saved);
    noteIfUnloadable(file_, saved.rows, report);
    return report;
}

} // namespace crosscap
