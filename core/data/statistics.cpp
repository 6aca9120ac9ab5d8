#include "data/statistics.h"

#include "data/reading/names.h"
#include "support/parallel.h"
#include "support/strings.h"
#include "text/tokenizer.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_map>

namespace crosscap {
namespace {

using Captions = std::vector<std::string_view>;
using Counts = std::unordered_map<std::string, std::size_t>;

Captions allCaptions(const Domain& domain) {
    Captions captions(domain.sentences.begin(), domain.sentences.end());
    for (const Item& item : domain.items) {
        append(captions, item.captions);
    }
    return captions;
}

/// Tokenizes on all cores, and calls `visit` for one caption at a time, in no fixed order.
void visitTokens(const Captions& captions, const Job& job, const std::function<void(const Tokens&)>& visit) {
    constexpr std::size_t batch = 2000;
    std::mutex mutex;
    std::atomic<std::int64_t> done = 0;
    parallelFor((captions.size() + batch - 1) / batch, [&](std::size_t part) {
        job.advance("Counting words", done.fetch_add(batch), std::ssize(captions));
        std::vector<Tokens> tokens(std::min(batch, captions.size() - part * batch));
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            tokens[index] = tokenize(captions[part * batch + index]);
        }
        const std::scoped_lock lock(mutex);
        std::ranges::for_each(tokens, visit);
    });
}

double share(std::size_t part, std::size_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Counts vocabularyOf(const std::vector<std::shared_ptr<const Domain>>& sources, const SplitOptions& split,
                    std::size_t minCount, const Job& job) {
    Captions captions;
    for (const std::shared_ptr<const Domain>& source : sources) {
        for (const std::size_t index : splitDomain(*source, split).train) {
            const Item& item = source->items[index];
            append(captions, item.captions);
        }
    }
    Counts counts;
    visitTokens(captions, job, [&](const Tokens& tokens) {
        for (const std::string& word : tokens) {
            ++counts[word];
        }
    });
    std::erase_if(counts, [&](const auto& counted) { return counted.second < minCount; });
    return counts;
}

} // namespace

DomainStatistics domainStatistics(const Domain& domain, const Job& job) {
    const Captions captions = allCaptions(domain);
    DomainStatistics statistics{.images = domain.items.size(), .captions = captions.size()};
    std::unordered_set<std::string_view> labels;
    for (const Item& item : domain.items) {
        labels.insert(item.label);
    }
    statistics.classes = labels.size() - labels.count("");

    std::unordered_set<std::string> words;
    std::size_t running = 0;
    visitTokens(captions, job, [&](const Tokens& tokens) {
        words.insert(tokens.begin(), tokens.end());
        running += tokens.size();
        statistics.lengthCounts.resize(std::max(statistics.lengthCounts.size(), tokens.size() + 1));
        ++statistics.lengthCounts[tokens.size()];
    });
    statistics.distinctWords = words.size();
    statistics.meanLength = share(running, captions.size());
    return statistics;
}

VocabularyCoverage vocabularyCoverage(const std::vector<std::shared_ptr<const Domain>>& sources,
                                      const Domain& target, const SplitOptions& split, std::size_t minCount,
                                      const Job& job) {
    const Counts vocabulary = vocabularyOf(sources, split, minCount, job);
    const Captions captions = allCaptions(target);
    Counts counts;
    std::size_t running = 0;
    std::size_t runningKnown = 0;
    std::size_t captionsKnown = 0;
    visitTokens(captions, job, [&](const Tokens& tokens) {
        std::size_t known = 0;
        for (const std::string& word : tokens) {
            ++counts[word];
            known += vocabulary.count(word);
        }
        running += tokens.size();
        runningKnown += known;
        captionsKnown += known == tokens.size() ? 1 : 0;
    });

    VocabularyCoverage coverage{.sourceWords = vocabulary.size(), .targetWords = counts.size()};
    for (const auto& [word, count] : counts) {
        if (!vocabulary.contains(word)) {
            coverage.missing.push_back({word, count});
        }
    }
    std::ranges::sort(coverage.missing, [](const WordCount& left, const WordCount& right) {
        return std::tie(right.count, left.word) < std::tie(left.count, right.word);
    });
    coverage.distinctShare = share(counts.size() - coverage.missing.size(), counts.size());
    coverage.runningShare = share(runningKnown, running);
    coverage.captionShare = share(captionsKnown, captions.size());
    return coverage;
}

std::vector<std::size_t> searchItems(const Domain& domain, std::string_view query, const Job& job) {
    const std::string folded = foldedName(trimmed(query));
    const std::vector<std::string_view> words = splitAt(folded, ' ');
    std::vector<std::size_t> found;
    std::string text;
    for (std::size_t index = 0; index < domain.items.size(); ++index) {
        job.throwIfStopped();
        if (!folded.empty()) {
            const Item& item = domain.items[index];
            text.assign(item.image).append(1, '\n').append(item.label);
            for (const std::string& caption : item.captions) {
                text.append(1, '\n').append(caption);
            }
            text = foldedName(text);
        }
        if (std::ranges::all_of(
                words, [&](std::string_view word) { return text.find(word) != std::string::npos; })) {
            found.push_back(index);
        }
    }
    return found;
}

} // namespace crosscap
