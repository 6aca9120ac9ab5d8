#include "methods/retrieval/consensus.h"

#include "text/tokenizer.h"

#include <cmath>

namespace crosscap {
namespace {

std::vector<std::vector<WordIds>> numberedSentences(const SentenceStore& store) {
    std::unordered_map<std::string, WordId> numbers;
    const auto numberOf = [&](const std::string& word) {
        return numbers.try_emplace(word, numbers.size()).first->second;
    };
    return mapped(store.sentences(), [&](const StoredSentence& one) {
        return std::vector<WordIds>{mapped(tokenize(one.text), numberOf)};
    });
}

} // namespace

Consensus::Consensus(const SentenceStore& store) : agreement_(numberedSentences(store), &ngrams_) {
    for (const StoredSentence& sentence : store.sentences()) {
        counts_.push_back(static_cast<double>(sentence.count));
    }
}

std::vector<Consensus::Voter> Consensus::voters(const std::vector<SentenceStore::Hit>& hits,
                                                double temperature) {
    return mapped(hits, [&](const SentenceStore::Hit& hit) {
        return Voter{hit.sentence, std::exp((hit.nearness - hits.front().nearness) / temperature)};
    });
}

std::vector<double> Consensus::merits(std::span<const Voter> voters) const {
    CiderD::Pool pool(agreement_);
    for (const auto& [sentence, vote] : voters) {
        pool.add(ngrams_[sentence].front(), counts_[sentence] * vote);
    }
    constexpr double rounding = 1e-9;
    std::vector<double> merits;
    for (const auto& [sentence, vote] : voters) {
        // A sentence does not vote for itself, but its repeats do.
        const std::vector<Ngrams>& own = ngrams_[sentence];
        const double support = pool.score(own.front()) - vote * agreement_.score(own.front(), own);
        // By support alone, a vague sentence that shares words with all would beat one about this picture.
        merits.push_back(support > rounding ? support * std::sqrt(vote) : 0);
    }
    return merits;
}

} // namespace crosscap
