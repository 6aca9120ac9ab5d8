#pragma once

#include "scoring/ngrams.h"

#include <array>
#include <span>
#include <vector>

namespace crosscap {

/// CIDEr-D (Vedantam et al. 2015, equation 4) as coco-caption has it, from 0 to 10. Safe on any thread.
///
/// As a reward: build it once from the training references, with the end token after each, and call
/// `score(sample, references[image])`.
class CiderD {
public:
    /// `references[image]` is one document for the document frequencies. They are not kept.
    /// `counted`, if given, receives their n-grams, which saves counting them again.
    explicit CiderD(const std::vector<std::vector<WordIds>>& references,
                    std::vector<std::vector<Ngrams>>* counted = nullptr);

    /// `references` are those of one image of the constructor's.
    double score(std::span<const WordId> candidate, std::span<const WordIds> references) const;

    /// The same in two steps, for sentences that are scored more than once.
    Ngrams count(std::span<const WordId> sentence) const { return table_.count(sentence); }
    double score(const Ngrams& candidate, std::span<const Ngrams> references) const;

    /// Scores a candidate against many weighted references in the time that one takes. The score is linear in
    /// each reference, so those that meet the same clipping and the same length penalty are added up first.
    class Pool {
    public:
        explicit Pool(const CiderD& metric) : metric_(metric) {}

        /// `reference` is one of the metric's own.
        void add(const Ngrams& reference, double weight);
        /// The weighted sum of its scores against each.
        double score(const Ngrams& candidate) const;

    private:
        /// All references of one length that have some n-gram the same number of times.
        struct Posting {
            std::size_t length = 0;
            std::uint32_t count = 0;
            double weight = 0;
        };

        const CiderD& metric_;
        std::unordered_map<std::uint32_t, std::vector<Posting>> postings_;
    };

    /// For each candidate, its mean score if it were the caption of every image. Takes time in proportion to
    /// the number of candidates plus that of references, not their product.
    std::vector<double> constantScores(std::span<const WordIds> candidates,
                                       const std::vector<std::vector<Ngrams>>& references) const;

private:
    using Norms = std::array<double, longestNgram>;

    double inverseFrequency(std::uint32_t ngram) const;
    /// 1 over the length of each order's tf-idf vector, or 0 where that is 0.
    Norms inverseNorms(const Ngrams& sentence) const;

    NgramTable table_;
    std::vector<double> inverseFrequencies_;
    double logDocuments_;
};

} // namespace crosscap
