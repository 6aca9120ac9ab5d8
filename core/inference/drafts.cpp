#include "inference/drafts.h"

#include "features/fingerprints.h"
#include "inference/prompt_variables.h"
#include "support/hash.h"
#include "support/journal.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap {
namespace {

std::string keyText(const cache::Key& key) {
    return fmt::format("{:016x}{:016x}", key.high, key.low);
}

fs::path draftsFile(const fs::path& folder, const std::string& identity) {
    return folder / (identity + ".jsonl");
}

std::vector<std::string> contentsOf(const Domain& domain, const std::vector<std::size_t>& items,
                                    cache::Fingerprinter& fingerprinter, const Job& job) {
    const std::vector<fs::path> files =
        mapped(items, [&](std::size_t item) { return domain.items[item].file; });
    std::vector<std::string> contents(items.size());
    std::ranges::transform(fingerprinter.ofFiles(files, job).keys, contents.begin(),
                           [](const std::optional<cache::Key>& key) { return key ? keyText(*key) : ""; });
    return contents;
}

/// An image that has only features goes by its id. Another question about a picture has another answer.
std::string journalKey(const std::string& content, const std::string& variablePrompt, const Domain& domain,
                       std::size_t item) {
    return (content.empty() ? keyText(cache::keyOf(domain.name + '/' + domain.items[item].id)) : content) +
           (variablePrompt.empty() ? "" : digest(filledPrompt(variablePrompt, domain.items[item])));
}

Draft draftFrom(const Json& line) {
    Draft draft{line.at("text")};
    if (line.contains("confidence")) {
        draft.confidence = line.at("confidence").get<float>();
    }
    draft.unsure = line.value("unsure", draft.unsure);
    // Earlier releases kept whatever was said, and their lines lack this key.
    draft.flaw = line.contains("flaw") ? flawNamed(line.at("flaw").get<std::string>()) : flawIn(draft.text);
    return draft;
}

std::string draftLine(const std::string& picture, const Draft& draft) {
    Json line{{"picture", picture}, {"text", draft.text}, {"flaw", draft.flaw ? flawName(*draft.flaw) : ""}};
    if (draft.confidence) {
        line["confidence"] = *draft.confidence;
    }
    if (!draft.unsure.empty()) {
        line["unsure"] = draft.unsure;
    }
    return toJsonText(line) + '\n';
}

} // namespace

Draft draftOf(const GeneratedCaption& caption) {
    constexpr float sureFrom = 0.2F;
    Draft draft{.text = caption.text, .flaw = caption.flaw};
    double logs = 0;
    for (std::size_t place = 0; place < caption.words.size(); ++place) {
        logs += std::log(caption.words[place].probability);
        if (caption.words[place].probability < sureFrom) {
            draft.unsure.push_back(static_cast<std::uint16_t>(place));
        }
    }
    if (!caption.words.empty()) {
        draft.confidence = static_cast<float>(std::exp(logs / static_cast<double>(caption.words.size())));
    }
    return draft;
}

std::string whyNoCaption(const std::optional<Draft>& draft) {
    if (!draft) {
        return "it cannot be read as an image";
    }
    const Flaw flaw = draft->flaw.value();
    return "the answer " + flawText(flaw) +
           (flaw == Flaw::NoAnswer || flaw == Flaw::Style ? ": " + draft->text
            : flaw == Flaw::CutOff ? (draft->confidence ? " (decode.max_words)" : " (server.max_tokens)")
                                   : "");
}

std::vector<std::string> pictureContents(const Domain& domain, const std::vector<std::size_t>& items,
                                         const fs::path& cacheFolder, const Job& job) {
    cache::Fingerprinter fingerprinter(cacheFolder);
    return contentsOf(domain, items, fingerprinter, job);
}

Drafts readDrafts(const fs::path& folder, const std::string& identity, const std::string& variablePrompt,
                  const Domain& domain, const std::vector<std::size_t>& items, const fs::path& cacheFolder,
                  const Job& job) {
    std::unordered_map<std::string, Draft> stored;
    readJournal(draftsFile(folder, identity), [&](const Json& line) {
        stored.insert_or_assign(line.at("picture").get<std::string>(), draftFrom(line));
    });
    Drafts drafts(domain.items.size());
    if (!stored.empty()) {
        const std::vector<std::string> contents = pictureContents(domain, items, cacheFolder, job);
        for (std::size_t place = 0; place < items.size(); ++place) {
            if (const auto found =
                    stored.find(journalKey(contents[place], variablePrompt, domain, items[place]));
                found != stored.end()) {
                drafts[items[place]] = found->second;
            }
        }
    }
    return drafts;
}

Drafts completeDrafts(CaptionSource& writer, const fs::path& folder, const fs::path& cacheFolder,
                      const Domain& domain, const std::vector<std::size_t>& items,
                      const std::function<void(const DraftBatch&)>& take, const Job& job) {
    const std::string identity = writer.identity(job);
    Drafts drafts = folder.empty() ? Drafts(domain.items.size())
                                   : readDrafts(folder, identity, writer.variablePrompt(), domain, items,
                                                cacheFolder, job);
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
    cache::Fingerprinter fingerprinter(cacheFolder);
    // The first batches are small, so that the first captions come soon.
    std::size_t size = 2;
    for (std::size_t first = 0; first < missing.size(); first += size) {
        job.advance("Captioning", std::ssize(kept) + static_cast<std::int64_t>(first), std::ssize(items));
        size = std::min({2 * size, writer.batchSize(), missing.size() - first});
        Domain some{.name = domain.name, .regions = domain.regions};
        for (const std::size_t item : std::span(missing).subspan(first, size)) {
            some.items.push_back(domain.items[item]);
        }
        const std::vector<std::size_t> places = firstIndices(size);
        const std::vector<std::string> contents =
            folder.empty() ? std::vector<std::string>(size) : contentsOf(some, places, fingerprinter, quiet);
        Drafts written(size);
        std::exception_ptr failure;
        try {
            writer.write(
                some, places, 1,
                [&](std::size_t place, const auto& one) { written[place] = draftOf(one.front()); }, quiet);
        } catch (const std::exception&) {
            failure = std::current_exception(); // what came before it is kept first
        }
        DraftBatch batch;
        std::string lines;
        for (const std::size_t place : places) {
            if (const std::optional<Draft>& draft = written[place]) {
                lines += draftLine(journalKey(contents[place], writer.variablePrompt(), some, place), *draft);
                batch.emplace_back(missing[first + place], *draft);
                drafts[missing[first + place]] = draft;
            }
        }
        if (!folder.empty()) {
            appendToJournal(draftsFile(folder, identity), lines);
        }
        if (take) {
            take(batch);
        }
        if (failure) {
            std::rethrow_exception(failure);
        }
    }
    return drafts;
}

} // namespace crosscap
