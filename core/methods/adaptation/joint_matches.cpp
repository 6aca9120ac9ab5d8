#include "methods/adaptation/matches.h"
#include "methods/adaptation/store_tensors.h"
#include "methods/adaptation/word_detectors.h"
#include "methods/batches.h"
#include "methods/retrieval/consensus.h"
#include "support/hash.h"
#include "support/indices.h"
#include "support/parallel.h"

namespace crosscap {
namespace {

constexpr std::size_t picturesAtOnce = 256;

class JointMatcher {
public:
    JointMatcher(const UnpairedSet& target, const Vocabulary& vocabulary, const PseudoPairOptions& options)
        : target_(target), options_(options), consensus_(*target.store), places_(placesOfStored(target)),
          usualShares_(vocabulary.size()) {
        std::vector<std::int64_t> counts(vocabulary.size());
        double sentences = 0;
        for (const std::int64_t place : places_) {
            if (place >= 0) {
                countVisualWords(vocabulary, {&target.sentences[place], 1}, counts);
                sentences += 1;
            }
        }
        std::ranges::transform(counts, usualShares_.begin(),
                               [&](std::int64_t count) { return static_cast<double>(count) / sentences; });
    }

    Match match(std::span<const float> nearness, SentenceChoice choice, std::int64_t count,
                Random random) const {
        const bool agreed = choice == SentenceChoice::Agreed;
        const Voters voters = votersOf(nearness, agreed ? options_.temperature : beliefTemperature);
        Match match{agreed ? mostAgreed(voters, count) : drawn(voters, count, random), standingOut(voters)};
        std::ranges::stable_sort(match.sentences, std::greater(), &Match::Sentence::score);
        return match;
    }

private:
    using Voters = std::vector<Consensus::Voter>;

    /// Nearest first. A sentence that was dropped for an unknown word still votes, but one is always left.
    Voters votersOf(std::span<const float> nearness, double temperature) const {
        constexpr std::size_t mostVoters = 300;
        std::vector<std::size_t> order = firstIndices(nearness.size());
        std::ranges::stable_sort(order, std::greater(), [&](std::size_t row) { return nearness[row]; });
        Voters voters;
        bool anyKept = false;
        for (auto row = order.begin(); row != order.end() && (voters.size() < mostVoters || !anyKept);
             ++row) {
            voters.push_back({*row, std::exp((nearness[*row] - nearness[order.front()]) / temperature)});
            anyKept = anyKept || places_[*row] >= 0;
        }
        return voters;
    }

    /// Of the sentences that are kept, with their repeats; together 1.
    std::vector<Match::Sentence> sharesOfVote(const Voters& voters) const {
        std::vector<Match::Sentence> shares;
        double total = 0;
        for (const auto& [row, vote] : voters) {
            if (places_[row] >= 0) {
                const auto repeats = static_cast<double>(target_.store->sentences()[row].count);
                shares.push_back(
                    {places_[row], std::max(vote * repeats, std::numeric_limits<double>::min())});
                total += shares.back().score;
            }
        }
        std::ranges::for_each(shares, [&](Match::Sentence& share) { share.score /= total; });
        return shares;
    }

    std::vector<Match::Sentence> mostAgreed(const Voters& voters, std::int64_t count) const {
        const std::vector<double> merits = consensus_.merits(voters);
        std::vector<Match::Sentence> ranked;
        for (std::size_t voter = 0; voter < voters.size(); ++voter) {
            if (const std::int64_t place = places_[voters[voter].sentence]; place >= 0) {
                ranked.push_back({place, merits[voter]});
            }
        }
        std::ranges::stable_sort(ranked, std::greater(), &Match::Sentence::score);
        const double best = ranked.front().score;
        ranked.resize(std::min(std::ssize(ranked), count));
        std::ranges::for_each(ranked,
                              [&](Match::Sentence& one) { one.score = best > 0 ? one.score / best : 1; });
        return ranked;
    }

    std::vector<Match::Sentence> drawn(const Voters& voters, std::int64_t count, Random& random) const {
        const std::vector<Match::Sentence> shares = sharesOfVote(voters);
        std::vector<Match::Sentence> sentences;
        while (std::ssize(sentences) < count) {
            auto share = shares.begin();
            for (double rest = random.uniform(); share + 1 != shares.end() && rest >= share->score; ++share) {
                rest -= share->score;
            }
            sentences.push_back(*share);
        }
        return sentences;
    }

    /// The visual words that its voters use most above their usual share.
    WordIds standingOut(const Voters& voters) const {
        std::map<WordId, double> surplus;
        for (const auto& [place, share] : sharesOfVote(voters)) {
            for (const WordId word : target_.sentences[place].words) {
                if (usualShares_[word] > 0) {
                    surplus.try_emplace(word, -usualShares_[word]).first->second += share;
                }
            }
        }
        WordIds words;
        for (const auto& [word, above] : surplus) {
            if (above > 0) {
                words.push_back(word);
            }
        }
        std::ranges::stable_sort(words, std::greater(), [&](WordId word) { return surplus[word]; });
        words.resize(std::min(std::ssize(words), wordsOfMatch));
        return words;
    }

    const UnpairedSet& target_;
    PseudoPairOptions options_;
    Consensus consensus_;
    std::vector<std::int64_t> places_;
    std::vector<double> usualShares_; ///< of the sentences that have each word as a visual one
};

} // namespace

Matches matchJointly(const Training& training, const Vocabulary& vocabulary, const PseudoPairOptions& options,
                     SentenceChoice choice, std::int64_t count) {
    const UnpairedSet& target = training.data.unpairedTarget.value();
    const Tensor vectors = vectorsOf(*target.store);
    const Tensor usualCosines = usualCosinesOf(*target.store);
    const JointMatcher matcher(target, vocabulary, options);
    Matches matches{std::vector<Match>(target.images.size())};
    for (std::size_t first = 0; first < target.images.size(); first += picturesAtOnce) {
        training.job.advance("Making pseudo-pairs", static_cast<std::int64_t>(first),
                             std::ssize(matches.ofImages));
        const std::vector<std::size_t> images =
            firstIndices(std::min(picturesAtOnce, target.images.size() - first), first);
        const Tensor nearness = loadJointVectors(target.images, images).mm(vectors.t()) - usualCosines;
        const std::size_t sentences = nearness.size(1);
        parallelFor(images.size(), [&](std::size_t row) {
            matches.ofImages[images[row]] =
                matcher.match({nearness.data_ptr<float>() + row * sentences, sentences}, choice, count,
                              Random(hash64("pseudo-pairs", training.seed), images[row]));
        });
    }
    return matches;
}

} // namespace crosscap
