#include "review/marks.h"

#include "review/corrections.h"
#include "support/journal.h"

#include <spdlog/spdlog.h>

#include <unordered_map>

namespace crosscap {
namespace {

constexpr const char* marksFileName = "marks.jsonl";

} // namespace

MarkLog::MarkLog(const Workspace& workspace, std::string domain, std::shared_ptr<const Domain> pictures,
                 std::shared_ptr<const std::vector<std::string>> contents)
    : folder_(workspace.folder() / "reviews"), domain_(std::move(domain)), pictures_(std::move(pictures)),
      contents_(std::move(contents)) {}

std::string MarkLog::nameOf(std::size_t item) const {
    return domain_.empty() ? pictures_->items[item].file.string() : pictures_->items[item].id;
}

std::map<CaptionPlace, Marks> MarkLog::read() const {
    if (!fs::exists(folder_ / marksFileName)) {
        return {};
    }
    std::unordered_map<std::string, std::size_t> byName;
    std::unordered_map<std::string_view, std::size_t> byContent;
    for (std::size_t item = 0; item < contents_->size(); ++item) {
        byName.emplace(nameOf(item), item);
        byContent.emplace((*contents_)[item], item);
    }
    const auto itemOf = [&](const std::string& name,
                            const std::string& content) -> std::optional<std::size_t> {
        const auto named = byName.find(name);
        const auto alike = content.empty() ? byContent.end() : byContent.find(content);
        if (named != byName.end() && ((*contents_)[named->second] == content || alike == byContent.end())) {
            return named->second;
        }
        std::error_code absent;
        const bool isElsewhere = named == byName.end() && domain_.empty() && fs::exists(name, absent);
        return alike == byContent.end() || isElsewhere ? std::nullopt : std::optional(alike->second);
    };
    std::map<CaptionPlace, Marks> marks;
    const std::size_t damaged = readJournal(folder_ / marksFileName, [&](const Json& line) {
        if (line.at("domain") != domain_) {
            return;
        }
        if (const auto item = itemOf(idOfStoredName(line.at("image")), line.at("picture"))) {
            marks[{*item, line.at("slot")}] = {line.at("rejected"), line.at("flagged"), line.at("comment")};
        }
    });
    if (damaged > 0) {
        spdlog::warn("{}: {} lines are damaged, and were not read", (folder_ / marksFileName).string(),
                     damaged);
    }
    return marks;
}

void MarkLog::add(const std::vector<std::pair<CaptionPlace, Marks>>& changes) const {
    std::string lines;
    for (const auto& [place, marks] : changes) {
        lines += toJsonText({{"domain", domain_},
                             {"image", storedName(nameOf(place.item))},
                             {"picture", (*contents_)[place.item]},
                             {"slot", place.slot},
                             {"rejected", marks.rejected},
                             {"flagged", marks.flagged},
                             {"comment", marks.comment}}) +
                 '\n';
    }
    const FileLock turn = FileLock::await(folder_ / "marks.lock", "", {});
    appendToJournal(folder_ / marksFileName, lines);
}

} // namespace crosscap
