#include "review/sidecars.h"

#include "support/one_line.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <map>

namespace crosscap {
namespace {

bool sidecarHolds(const Item& item, const std::vector<std::string>& lines) {
    try {
        return readSidecar(item) == lines;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

fs::path sidecarOf(const Item& item) {
    return item.file.lexically_normal().replace_extension(".txt");
}

bool hasSidecar(const Item& item) {
    std::error_code absent;
    return fs::exists(fs::symlink_status(sidecarOf(item), absent));
}

std::vector<std::string> readSidecar(const Item& item) {
    constexpr std::uintmax_t largest = 1U << 20U;
    const std::string text = hasSidecar(item) ? readTextFile(sidecarOf(item), "", largest) : "";
    std::vector<std::string> lines;
    for (const std::string_view line : splitAt(text, '\n')) {
        if (!trimmed(line).empty()) {
            lines.emplace_back(trimmed(line));
        }
    }
    return lines;
}

SidecarWriter::SidecarWriter(std::shared_ptr<const Domain> pictures) : pictures_(std::move(pictures)) {
    std::map<std::string, const Item*> owners;
    for (const Item& item : pictures_->items) {
        const auto [owner, isFirst] = owners.try_emplace(sidecarOf(item), &item);
        if (!isFirst && owner->second->file.filename() != item.file.filename()) {
            shared_.insert(owner->first);
        }
    }
}

std::string SidecarWriter::obstacle(std::size_t item) const {
    const Item& picture = pictures_->items[item];
    if (std::error_code absent; !fs::is_regular_file(picture.file, absent)) {
        return picture.image + ": is no file of its own, so nothing can be saved beside it";
    }
    const fs::path file = sidecarOf(picture);
    return shared_.contains(file) ? picture.image + ": would share " + file.filename().string() +
                                        " with another picture; rename one"
                                  : "";
}

SaveReport SidecarWriter::write(const std::vector<ListedCaption>& captions, bool overwrite,
                                const Job& job) const {
    std::map<std::size_t, std::vector<std::string>> linesByItem;
    for (const ListedCaption& caption : captions) {
        if (std::string line = onOneLine(caption.text); !line.empty()) {
            linesByItem[caption.item].push_back(std::move(line));
        } else if (caption.isReviewed()) {
            linesByItem.try_emplace(caption.item); // its file may hold what was taken away
        }
    }
    SaveReport report;
    std::int64_t done = 0;
    for (const auto& [index, lines] : linesByItem) {
        job.advance("Saving", done++, std::ssize(linesByItem));
        const Item& item = pictures_->items[index];
        if (std::string cause = obstacle(index); !cause.empty()) {
            report.warnings.push_back(std::move(cause));
        } else if (sidecarHolds(item, lines)) {
            report.captions += lines.size();
        } else if (hasSidecar(item) && !overwrite) {
            ++report.kept;
        } else {
            writeFileAtomically(sidecarOf(item), lines.empty() ? "" : joined(lines, "\n") + '\n');
            report.captions += lines.size();
        }
    }
    return report;
}

} // namespace crosscap
