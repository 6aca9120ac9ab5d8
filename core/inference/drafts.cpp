#include "inference/drafts.h"

#include "features/fingerprints.h"
#include "support/journal.h"

#include <fmt/core.h>

#include <numeric>

namespace crosscap {
namespace {

std::string keyText(const cache::Key& key) {
    return fmt::format("{:016x}{:016x}", key.high, key.low);
}

fs::path draftsFile(const fs::path& folder, const std::string& identity) {
    return folder / (identity + ".jsonl");
}

/// An image that has only features goes by its id.
std::vector<std::string> pictureKeys(const Domain& domain, const std::vector<std::size_t>& items,
                                     const fs::path& cacheFolder, const Job& job) {
    std::vector<std::string> keys = pictureContents(domain, items, cacheFolder, job);
    for (std::size_t place = 0; place < items.size(); ++place) {
        if (keys[place].empty()) {
            keys[place] = keyText(cache::keyOf(domain.name + '/' + domain.items[items[place]].id));
        }
    }
    return keys;
}

Draft draftFrom(const Json& line) {
    Draft draft{line.at("text")};
    if (line.contains("confidence")) {
        draft.confidence = line.at("confidence").get<float>();
    }
    // Earlier releases kept whatever was said, and their lines lack this key.
    draft.flaw = line.contains("flaw") ? flawNamed(line.at("flaw").get<std::string>()) : flawIn(draft.text);
    return draft;
}

std::string draftLine(const std::string& picture, const Draft& draft) {
    Json line{{"picture", picture}, {"text", draft.text}, {"flaw", draft.flaw ? flawName(*draft.flaw) : ""}};
    if (draft.confidence) {
        line["confidence"] = *draft.confidence;
    }
    return toJsonText(line) + '\n';
}

} // namespace

std::vector<std::string> pictureContents(const Domain& domain, const std::vector<std::size_t>& items,
                                         const fs::path& cacheFolder, const Job& job) {
    std::vector<fs::path> files(items.size());
    std::ranges::transform(items, files.begin(), [&](std::size_t item) { return domain.items[item].file; });
    std::vector<std::string> contents(items.size());
    std::ranges::transform(cache::Fingerprinter(cacheFolder).ofFiles(files, job).keys, contents.begin(),
                           [](const std::optional<cache::Key>& key) { return key ? keyText(*key) : ""; });
    return contents;
}

Drafts readDrafts(const fs::path& folder, const std::string& identity, const Domain& domain,
                  const std::vector<std::size_t>& items, const fs::path& cacheFolder, const Job& job) {
    std::unordered_map<std::string, Draft> stored;
    readJournal(draftsFile(folder, identity), [&](const Json& line) {
        stored.insert_or_assign(line.at("picture").get<std::string>(), draftFrom(line));
    });
    Drafts drafts(domain.items.size());
    if (!stored.empty()) {
        const std::vector<std::string> keys = pictureKeys(domain, items, cacheFolder, job);
        for (std::size_t place = 0; place < items.size(); ++place) {
            if (const auto found = stored.find(keys[place]); found != stored.end()) {
                drafts[items[place]] = found->second;
            }
        }
    }
    return drafts;
}

Drafts completeDrafts(CaptionWriter& writer, const fs::path& folder, const Domain& domain,
                      const std::vector<std::size_t>& items,
                      const std::function<void(const DraftBatch&)>& take, const Job& job) {
    Drafts drafts = folder.empty()
                        ? Drafts(domain.items.size())
                        : readDrafts(folder, writer.identity(), domain, items, writer.cacheFolder(), job);
    std::vector<std::size_t> missing;
    DraftBatch kept;
    for (const std::size_t item : items) {
        if (drafts[item] && !drafts[item]->flaw) {
            kept.emplace_back(item, *drafts[item]);
        } else {
            missing.push_back(item);
        }
    }
    if (take) {
        take(kept);
    }
    const Job quiet{job.stop};
    // The first batches are small, so that the first captions come soon.
    std::size_t size = 2;
    for (std::size_t first = 0; first < missing.size(); first += size) {
        job.advance("Captioning", std::ssize(kept) + static_cast<std::int64_t>(first), std::ssize(items));
        size = std::min({2 * size, writer.batchSize(), missing.size() - first});
        Domain some{.name = domain.name, .regions = domain.regions};
        for (const std::size_t item : std::span(missing).subspan(first, size)) {
            some.items.push_back(domain.items[item]);
        }
        const std::vector<std::string> keys =
            folder.empty() ? std::vector<std::string>(size)
                           : pictureKeys(some, firstIndices(size), writer.cacheFolder(), quiet);
        WrittenBatch written = writer.write(some, quiet);
        DraftBatch batch;
        std::string lines;
        for (std::size_t place = 0; place < size; ++place) {
            if (const std::optional<Draft>& draft = written.drafts[place]) {
                lines += draftLine(keys[place], *draft);
                batch.emplace_back(missing[first + place], *draft);
                drafts[missing[first + place]] = draft;
            }
        }
        if (!folder.empty()) {
            appendToJournal(draftsFile(folder, writer.identity()), lines);
        }
        if (take) {
            take(batch);
        }
        if (written.failure) {
            std::rethrow_exception(written.failure);
        }
    }
    return drafts;
}

} // namespace crosscap
