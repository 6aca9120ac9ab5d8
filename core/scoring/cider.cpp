#include "scoring/cider.h"

#include "support/lists.h"
#include "support/parallel.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace crosscap {
namespace {

constexpr double scale = 10.0 / longestNgram;

/// coco-caption measures a sentence in bigrams, so one word is as long as none.
std::size_t lengthOf(const Ngrams& sentence) {
    return std::max<std::size_t>(sentence.words, 1) - 1;
}

double lengthPenalty(std::size_t first, std::size_t second) {
    constexpr double sigma = 6;
    const double difference = static_cast<double>(first) - static_cast<double>(second);
    return std::exp(-difference * difference / (2 * sigma * sigma));
}

} // namespace

CiderD::CiderD(const std::vector<std::vector<WordIds>>& references, std::vector<std::vector<Ngrams>>* counted)
    : logDocuments_(std::log(static_cast<double>(std::max<std::size_t>(references.size(), 1)))) {
    std::vector<std::uint32_t> frequencies;
    std::vector<std::uint32_t> lastDocument;
    std::uint32_t document = 0;
    for (const std::vector<WordIds>& ofImage : references) {
        ++document;
        std::vector<Ngrams> ngrams;
        for (const WordIds& reference : ofImage) {
            ngrams.push_back(table_.add(reference));
            frequencies.resize(table_.size());
            lastDocument.resize(table_.size());
            for (const NgramCount& ngram : ngrams.back().counts) {
                frequencies[ngram.id] += std::exchange(lastDocument[ngram.id], document) != document ? 1 : 0;
            }
        }
        if (counted != nullptr) {
            counted->push_back(std::move(ngrams));
        }
    }
    inverseFrequencies_.reserve(frequencies.size());
    for (const std::uint32_t frequency : frequencies) {
        inverseFrequencies_.push_back(logDocuments_ - std::log(static_cast<double>(frequency)));
    }
}

double CiderD::inverseFrequency(std::uint32_t ngram) const {
    return ngram < inverseFrequencies_.size() ? inverseFrequencies_[ngram] : logDocuments_;
}

CiderD::Norms CiderD::inverseNorms(const Ngrams& sentence) const {
    Norms norms{};
    for (const NgramCount& ngram : sentence.counts) {
        const double weight = ngram.count * inverseFrequency(ngram.id);
        norms[ngram.order] += weight * weight;
    }
    for (double& norm : norms) {
        norm = norm > 0 ? 1 / std::sqrt(norm) : 0;
    }
    return norms;
}

double CiderD::score(std::span<const WordId> candidate, std::span<const WordIds> references) const {
    const std::vector<Ngrams> counted =
        mapped(references, [&](const WordIds& reference) { return count(reference); });
    return score(count(candidate), counted);
}

double CiderD::score(const Ngrams& candidate, std::span<const Ngrams> references) const {
    const Norms candidateNorms = inverseNorms(candidate);
    double total = 0;
    for (const Ngrams& reference : references) {
        const Norms referenceNorms = inverseNorms(reference);
        double similarity = 0;
        forSharedNgrams(candidate, reference, [&](std::size_t own, std::size_t theirs) {
            const auto [id, order, count] = reference.counts[theirs];
            if (id < table_.size()) {
                const double idf = inverseFrequencies_[id];
                similarity += std::min(candidate.counts[own].count, count) * idf * count * idf *
                              candidateNorms[order] * referenceNorms[order];
            }
        });
        total += similarity * lengthPenalty(lengthOf(candidate), lengthOf(reference));
    }
    return references.empty() ? 0 : scale * total / static_cast<double>(references.size());
}

void CiderD::Pool::add(const Ngrams& reference, double weight) {
    const Norms norms = metric_.inverseNorms(reference);
    for (const NgramCount& ngram : reference.counts) {
        std::vector<Posting>& list = postings_[ngram.id];
        auto posting = std::ranges::find_if(list, [&](const Posting& other) {
            return other.length == lengthOf(reference) && other.count == ngram.count;
        });
        if (posting == list.end()) {
            posting = list.insert(list.end(), {lengthOf(reference), ngram.count, 0});
        }
        const double idf = metric_.inverseFrequencies_.at(ngram.id);
        posting->weight += scale * weight * idf * ngram.count * idf * norms[ngram.order];
    }
}

double CiderD::Pool::score(const Ngrams& candidate) const {
    const Norms norms = metric_.inverseNorms(candidate);
    double total = 0;
    for (const NgramCount& ngram : candidate.counts) {
        const auto found = postings_.find(ngram.id);
        for (const Posting& posting : found == postings_.end() ? std::span<const Posting>() : found->second) {
            total += std::min(ngram.count, posting.count) * posting.weight * norms[ngram.order] *
                     lengthPenalty(lengthOf(candidate), posting.length);
        }
    }
    return total;
}

std::vector<double> CiderD::constantScores(std::span<const WordIds> candidates,
                                           const std::vector<std::vector<Ngrams>>& references) const {
    Pool pool(*this);
    for (const std::vector<Ngrams>& ofImage : references) {
        for (const Ngrams& reference : ofImage) {
            pool.add(reference, 1 / static_cast<double>(ofImage.size() * references.size()));
        }
    }
    std::vector<double> scores(candidates.size());
    parallelFor(candidates.size(),
                [&](std::size_t index) { scores[index] = pool.score(count(candidates[index])); });
    return scores;
}

} // namespace crosscap
