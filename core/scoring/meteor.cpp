#include "scoring/meteor.h"

#include "scoring/comparable_word.h"
#include "scoring/each_image.h"
#include "scoring/meteor_alignment.h"
#include "scoring/meteor_normalizer.h"
#include "scoring/paraphrase_index.h"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace crosscap {
namespace {

// The English parameters of Denkowski and Lavie (2014).
constexpr double recallWeight = 0.85;   // alpha
constexpr double penaltyExponent = 0.2; // beta
constexpr double largestPenalty = 0.6;  // gamma
constexpr double contentWeight = 0.75;  // delta
constexpr std::array<double, 4> kindWeights{1, 0.6, 0.8, 0.6};

using Side = MeteorCounts::Side;

std::int32_t matchedWords(const Side& side) {
    std::int32_t total = 0;
    for (const MeteorCounts::Words& words : side.matched) {
        total += words.content + words.function;
    }
    return total;
}

bool isMatchedWhole(const Side& side) {
    return matchedWords(side) == side.all.content + side.all.function;
}

/// Precision for the candidate's side, recall for the reference's. Rounding decides between references that
/// tie, so the terms are added in Meteor's order.
double matchedShare(const Side& side) {
    double matched = 0;
    for (std::size_t kind = 0; kind < kindWeights.size(); ++kind) {
        matched += side.matched[kind].content * kindWeights[kind] * contentWeight;
    }
    for (std::size_t kind = 0; kind < kindWeights.size(); ++kind) {
        matched += side.matched[kind].function * kindWeights[kind] * (1 - contentWeight);
    }
    return matched / (contentWeight * side.all.content + (1 - contentWeight) * side.all.function);
}

void add(MeteorCounts::Words& sum, MeteorCounts::Words words) {
    sum.content += words.content;
    sum.function += words.function;
}

void add(Side& sum, const Side& side) {
    add(sum.all, side.all);
    for (std::size_t kind = 0; kind < sum.matched.size(); ++kind) {
        add(sum.matched[kind], side.matched[kind]);
    }
}

/// A normalised caption, with the phrases of it that the paraphrase table has.
class Sentence {
public:
    Sentence(const Tokens& tokens, const ParaphraseIndex* index) : index_(index) {
        for (const std::string& word : normalizeForMeteor(tokens)) {
            words_.push_back(comparableWord(word));
        }
        for (std::uint32_t begin = 0; index != nullptr && begin < size(); ++begin) {
            std::uint64_t key = 0;
            for (std::uint32_t last = begin; last < size(); ++last) {
                key = ParaphraseIndex::extendedKey(key, words_[last]->spelling);
                const std::optional<ParaphraseIndex::PhraseId> phrase = index->find(key);
                if (!phrase) {
                    break;
                }
                phrases_.push_back({*phrase, {begin, last + 1}});
                mayHold_.set(*phrase % mayHold_.size());
            }
        }
    }

    std::uint32_t size() const { return static_cast<std::uint32_t>(words_.size()); }
    const ComparableWord& operator[](std::size_t index) const { return *words_[index]; }

    bool operator==(const Sentence& other) const {
        return std::ranges::equal(words_, other.words_, {}, &ComparableWord::spelling,
                                  &ComparableWord::spelling);
    }

    MeteorCounts::Words count(WordRange range) const {
        MeteorCounts::Words counted;
        for (std::uint32_t word = range.begin; word < range.end; ++word) {
            ++(words_[word]->isFunctionWord ? counted.function : counted.content);
        }
        return counted;
    }

    /// Calls `found(here, there)` for each phrase here that has a paraphrase in `other`.
    template <class Receiver>
    void findParaphrasesIn(const Sentence& other, const Receiver& found) const {
        for (const Occurrence& here : phrases_) {
            for (const ParaphraseIndex::PhraseId paraphrase : index_->paraphrases(here.phrase)) {
                if (!other.mayHold_[paraphrase % mayHold_.size()]) {
                    continue;
                }
                for (const Occurrence& there : other.phrases_) {
                    if (there.phrase == paraphrase) {
                        found(here.words, there.words);
                    }
                }
            }
        }
    }

private:
    struct Occurrence {
        ParaphraseIndex::PhraseId phrase;
        WordRange words;
    };

    const ParaphraseIndex* index_;
    std::vector<std::shared_ptr<const ComparableWord>> words_;
    std::vector<Occurrence> phrases_;
    std::bitset<8192> mayHold_; ///< rules out nearly every paraphrase without a search
};

/// In Meteor's order. Two words can match in several ways at once, and then count as rivals.
std::vector<PhraseMatch> possibleMatches(const Sentence& candidate, const Sentence& reference) {
    const bool identical = candidate == reference;
    std::vector<PhraseMatch> matches;
    matches.reserve(4 * std::size_t{reference.size()});
    for (std::uint32_t there = 0; there < reference.size(); ++there) {
        for (std::uint32_t here = 0; here < candidate.size(); ++here) {
            const auto match = [&](MatchKind kind) {
                matches.push_back({{here, here + 1}, {there, there + 1}, kind});
            };
            if (candidate[here].spelling == reference[there].spelling) {
                match(MatchKind::Exact);
            } else if (!identical) {
                if (candidate[here].stem == reference[there].stem) {
                    match(MatchKind::Stem);
                }
                if (candidate[here].sharesMeaningWith(reference[there])) {
                    match(MatchKind::Synonym);
                }
            }
        }
    }
    if (!identical) {
        reference.findParaphrasesIn(candidate, [&](WordRange inReference, WordRange inCandidate) {
            matches.push_back({inCandidate, inReference, MatchKind::Paraphrase});
        });
        candidate.findParaphrasesIn(reference, [&](WordRange inCandidate, WordRange inReference) {
            matches.push_back({inCandidate, inReference, MatchKind::Paraphrase});
        });
    }
    std::ranges::stable_sort(
        matches, {}, [](const PhraseMatch& match) { return std::pair(match.reference.begin, match.kind); });
    return matches;
}

MeteorCounts alignedCounts(const Sentence& candidate, const Sentence& reference) {
    // Every word may match every other, so time and memory grow with this product.
    constexpr std::uint64_t mostWordPairs = 9'000'000;
    if (std::uint64_t{candidate.size()} * reference.size() > mostWordPairs) {
        throw InputError("a caption of " + std::to_string(candidate.size()) + " words and its reference of " +
                         std::to_string(reference.size()) + " are too long for METEOR to align");
    }
    MeteorCounts counts;
    counts.candidate.all = candidate.count({0, candidate.size()});
    counts.reference.all = reference.count({0, reference.size()});
    const PhraseMatch* before = nullptr;
    for (const PhraseMatch& match :
         chooseAlignment(possibleMatches(candidate, reference), candidate.size(), reference.size())) {
        const auto kind = static_cast<std::size_t>(match.kind);
        add(counts.candidate.matched.at(kind), candidate.count(match.candidate));
        add(counts.reference.matched.at(kind), reference.count(match.reference));
        if (before == nullptr || before->candidate.end != match.candidate.begin ||
            before->reference.end != match.reference.begin) {
            ++counts.chunks;
        }
        before = &match;
    }
    if (counts.chunks == 1 && isMatchedWhole(counts.candidate) && isMatchedWhole(counts.reference)) {
        counts.chunks = 0;
    }
    return counts;
}

} // namespace

MeteorCounts& MeteorCounts::operator+=(const MeteorCounts& other) {
    add(candidate, other.candidate);
    add(reference, other.reference);
    chunks += other.chunks;
    return *this;
}

// Denkowski and Lavie (2014), section 2.2.
double MeteorCounts::score() const {
    if (matchedWords(candidate) == 0) {
        return 0;
    }
    const double mean =
        1 / ((1 - recallWeight) / matchedShare(candidate) + recallWeight / matchedShare(reference));
    const double fragmentation = chunks / ((matchedWords(candidate) + matchedWords(reference)) / 2.0);
    return mean * (1 - largestPenalty * std::pow(fragmentation, penaltyExponent));
}

Meteor::Meteor(const std::optional<fs::path>& paraphraseTable, const Job& job) {
    WordNet::installed();
    if (paraphraseTable) {
        paraphrases_ = std::make_shared<const ParaphraseIndex>(*paraphraseTable, job);
    }
}

std::string Meteor::name() const {
    return paraphrases_ ? "METEOR" : "METEOR_no_paraphrase";
}

MeteorScores Meteor::score(const std::vector<Tokens>& candidates,
                           const std::vector<std::vector<Tokens>>& references, const Job& job) const {
    MeteorScores scores{.images = std::vector<double>(candidates.size()),
                        .counts = std::vector<MeteorCounts>(candidates.size())};
    scoreEachImage(name(), candidates.size(), references.size(), job, [&](std::size_t image) {
        const Sentence candidate(candidates[image], paraphrases_.get());
        double best = -1;
        for (const Tokens& reference : references[image]) {
            const MeteorCounts counts = alignedCounts(candidate, Sentence(reference, paraphrases_.get()));
            if (const double value = counts.score(); value > best) {
                best = value;
                scores.images[image] = value;
                scores.counts[image] = counts;
            }
        }
    });
    MeteorCounts pooled;
    for (const MeteorCounts& counts : scores.counts) {
        pooled += counts;
    }
    scores.corpus = pooled.score();
    return scores;
}

} // namespace crosscap
