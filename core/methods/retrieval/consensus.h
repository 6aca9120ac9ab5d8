#pragma once

#include "features/sentence_store.h"
#include "scoring/cider.h"

namespace crosscap {

/// Ranks some sentences of a store by how much they agree with each other: the consensus of Devlin et al.,
/// "Exploring Nearest Neighbor Approaches for Image Captioning", 2015. The weights are ours. Safe on any
/// thread.
class Consensus {
public:
    explicit Consensus(const SentenceStore& store);

    /// How many of a picture's nearest sentences vote for its pseudo-pairs, and for those in its prompt.
    static constexpr std::size_t mostVoters = 300;

    struct Voter {
        std::size_t sentence = 0;
        double vote = 0; ///< of each time that the data has it
    };

    /// A vote falls by e for each `temperature` by which its sentence is less near than the first.
    static std::vector<Voter> voters(const std::vector<SentenceStore::Hit>& hits, double temperature);

    /// Of each voter: its CIDEr-D against the others, weighted by their votes, times the root of its own
    /// vote.
    std::vector<double> merits(std::span<const Voter> voters) const;

    struct Ranked {
        std::size_t sentence = 0;
        double merit = 0;
    };
    /// The best first.
    std::vector<Ranked> ranking(std::span<const Voter> voters) const;

    /// Of any texts: their CIDEr-D against the voters, weighted by their votes.
    std::vector<double> supports(const std::vector<std::string>& texts, std::span<const Voter> voters) const;

private:
    CiderD::Pool poolOf(std::span<const Voter> voters) const;

    std::unordered_map<std::string, WordId> numbers_;
    std::vector<std::vector<WordIds>> words_; ///< of each sentence, as a set of one reference
    std::vector<double> counts_;
    std::vector<std::vector<Ngrams>> ngrams_; ///< likewise
    CiderD agreement_;
};

} // namespace crosscap
