#include "methods/retrieval/retriever.h"

#include "methods/registry.h"
#include "text/tokenizer.h"

#include <algorithm>
#include <cmath>

namespace crosscap {
namespace {

std::vector<std::vector<WordIds>> numberedSentences(const SentenceStore& store) {
    std::unordered_map<std::string, WordId> numbers;
    std::vector<std::vector<WordIds>> documents;
    for (const StoredSentence& sentence : store.sentences()) {
        WordIds& words = documents.emplace_back(1).front();
        for (const std::string& token : tokenize(sentence.text)) {
            words.push_back(numbers.try_emplace(token, numbers.size()).first->second);
        }
    }
    return documents;
}

} // namespace

void RetrievalOptions::declare(SettingsBinder& settings) {
    settings.integer("retrieval.sentences", sentences, {1, 1e6},
                     "The most different sentences to embed and keep with the run.");
    settings.integer("retrieval.pictures", pictures, {0, 1e5},
                     "Training pictures over which each sentence's usual cosine is averaged.");
    settings.integer("retrieval.neighbours", neighbours, {1, 1000},
                     "How many of the nearest sentences vote.");
    settings.real("retrieval.temperature", temperature, {1e-4, 10},
                  "The fall in cosine that divides a sentence's vote by e.");
    settings.real(
        "retrieval.centring", centring, {0, 1},
        "The share of its usual cosine that a sentence loses, so that those near everything rank lower.");
}

Retriever::Retriever(SentenceStore store, const RetrievalOptions& options)
    : store_(std::move(store)), options_(options), agreement_(numberedSentences(store_), &ngrams_) {}

std::optional<Retrieved> Retriever::retrieve(std::span<const float> picture, std::uint64_t owner) const {
    const std::vector<SentenceStore::Hit> hits =
        store_.nearest(picture, owner, options_.neighbours, options_.centring);
    if (hits.empty()) {
        return std::nullopt;
    }
    const auto voteOf = [&](const SentenceStore::Hit& hit) {
        return std::exp((hit.nearness - hits.front().nearness) / options_.temperature);
    };
    Retrieved result{hits.front().sentence};
    CiderD::Pool voters(agreement_);
    float total = 0;
    for (const SentenceStore::Hit& hit : hits) {
        const double weight = static_cast<double>(store_.sentences()[hit.sentence].count) * voteOf(hit);
        voters.add(ngrams_[hit.sentence].front(), weight);
        result.neighbours.push_back({hit.sentence, hit.cosine, static_cast<float>(weight)});
        total += static_cast<float>(weight);
    }
    double best = 1e-9; // above the rounding of no support at all
    for (const SentenceStore::Hit& hit : hits) {
        // A sentence does not vote for itself, but its repeats do.
        const std::vector<Ngrams>& own = ngrams_[hit.sentence];
        const double support = voters.score(own.front()) - voteOf(hit) * agreement_.score(own.front(), own);
        // By support alone, a vague sentence that shares words with all would beat one about this picture.
        if (const double merit = support * std::sqrt(voteOf(hit)); merit > best) {
            best = merit;
            result.sentence = hit.sentence;
        }
    }
    for (Retrieved::Neighbour& neighbour : result.neighbours) {
        neighbour.weight /= total;
    }
    std::ranges::stable_sort(result.neighbours, std::greater(), &Retrieved::Neighbour::weight);
    return result;
}

MethodEntry retrievalMethod() {
    return {.name = "retrieval",
            .summary = "No training: chooses among the sources' sentences, in a joint image-text space.",
            .settings = describeOptions<RetrievalOptions>()};
}

MethodEntry targetRetrievalMethod() {
    return {.name = "target-retrieval",
            .summary =
                "No training: chooses among the target's unpaired sentences, in a joint image-text space.",
            .protocol = Protocol::Adaptation,
            .settings = describeOptions<RetrievalOptions>(),
            .minSources = 0};
}

} // namespace crosscap
