#include "methods/retrieval/consensus.h"

#include "text/tokenizer.h"

#include <cmath>

namespace crosscap {
namespace {

std::vector<std::vector<WordIds>> numberedSentences(const SentenceStore& store,
                                                    std::unordered_map<std::string, WordId>& numbers) {
    const auto numberOf = [&](const std::string& word) {
        return numbers.try_emplace(word, numbers.size()).first->second;
    };
    return mapped(store.sentences(), [&](const StoredSentence& one) {
        return std::vector<WordIds>{mapped(tokenize(one.text), numberOf)};
    });
}

} // namespace

Consensus::Consensus(const SentenceStore& store)
    : words_(numberedSentences(store, numbers_)), agreement_(words_, &ngrams_) {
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

CiderD::Pool Consensus::poolOf(std::span<const Voter> voters) const {
    CiderD::Pool pool(agreement_);
    for (const auto& [sentence, vote] : voters) {
        pool.add(ngrams_[sentence].front(), counts_[sentence] * vote);
    }
    return pool;
}

std::vector<double> Consensus::supports(const std::vector<std::string>& texts,
                                        std::span<const Voter> voters) const {
    constexpr double shareOfOwnVote = 0.2;
    const CiderD::Pool pool = poolOf(voters);
    return mapped(texts, [&](const std::string& text) {
        const WordIds words = mapped(tokenize(text), [&](const std::string& word) {
            const auto found = numbers_.find(word);
            return found == numbers_.end() ? static_cast<WordId>(numbers_.size()) : found->second;
        });
        const Ngrams ngrams = agreement_.count(words);
        double support = pool.score(ngrams);
        // With all of its original's vote, a copy would beat any new sentence.
        for (const auto& [sentence, vote] : voters) {
            if (words_[sentence].front() == words) {
                support -= (1 - shareOfOwnVote) * vote * agreement_.score(ngrams, ngrams_[sentence]);
            }
        }
        return support;
    });
}

std::vector<double> Consensus::merits(std::span<const Voter> voters) const {
    const CiderD::Pool pool = poolOf(voters);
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

std::vector<Consensus::Ranked> Consensus::ranking(std::span<const Voter> voters) const {
    std::vector<Ranked> ranked;
    for (const double merit : merits(voters)) {
        ranked.push_back({voters[ranked.size()].sentence, merit});
    }
    std::ranges::stable_sort(ranked, std::greater(), &Ranked::merit);
    return ranked;
}

} // namespace crosscap
