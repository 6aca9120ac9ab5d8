#include "methods/retrieval/retriever.h"

#include "methods/registry.h"

#include <algorithm>
#include <cmath>

namespace crosscap {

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
    : store_(std::move(store)), options_(options), consensus_(store_) {}

std::optional<Retrieved> Retriever::retrieve(std::span<const float> picture, std::uint64_t owner) const {
    const std::vector<SentenceStore::Hit> hits =
        store_.nearest(picture, owner, options_.neighbours, options_.centring);
    if (hits.empty()) {
        return std::nullopt;
    }
    Retrieved result;
    std::vector<Consensus::Voter> voters;
    float total = 0;
    for (const SentenceStore::Hit& hit : hits) {
        const double vote = std::exp((hit.nearness - hits.front().nearness) / options_.temperature);
        const double weight = static_cast<double>(store_.sentences()[hit.sentence].count) * vote;
        voters.push_back({hit.sentence, vote});
        result.neighbours.push_back({hit.sentence, hit.cosine, static_cast<float>(weight)});
        total += static_cast<float>(weight);
    }
    const std::vector<double> merits = consensus_.merits(voters);
    result.sentence = voters[std::ranges::max_element(merits) - merits.begin()].sentence;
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
