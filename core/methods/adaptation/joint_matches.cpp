#include "features/store_tensors.h"
#include "methods/adaptation/matches.h"
#include "methods/adaptation/stand_ins.h"
#include "methods/adaptation/word_detectors.h"
#include "methods/retrieval/consensus.h"
#include "support/hash.h"

#include <atomic>

namespace crosscap {
namespace {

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

    /// A sentence that was dropped for an unknown word still votes, but one must be left to choose.
    bool isKept(const SentenceStore::Hit& hit) const { return places_[hit.sentence] >= 0; }

    Match match(const std::vector<SentenceStore::Hit>& hits, SentenceChoice choice, std::int64_t count,
                Random random) const {
        const bool agreed = choice == SentenceChoice::Agreed;
        const Voters voters = Consensus::voters(hits, agreed ? options_.temperature : beliefTemperature);
        Match match{agreed ? mostAgreed(voters, count) : drawn(voters, count, random), standingOut(voters)};
        std::ranges::stable_sort(match.sentences, std::greater(), &Match::Sentence::score);
        return match;
    }

private:
    using Voters = std::vector<Consensus::Voter>;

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
        std::vector<Match::Sentence> ranked;
        for (const auto& [row, merit] : consensus_.ranking(voters)) {
            if (places_[row] >= 0) {
                ranked.push_back({places_[row], merit});
            }
        }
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
        WordIds words = filtered(surplus | std::views::keys, [&](WordId word) { return surplus[word] > 0; });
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
    const JointMatcher matcher(target, vocabulary, options);
    const auto isKept = std::bind_front(&JointMatcher::isKept, &matcher);
    const auto queries = mapped(firstIndices(target.images.size()), [&](std::size_t image) {
        return SentenceStore::Query{target.images.joint(image)};
    });
    Matches matches{std::vector<Match>(queries.size())};
    std::atomic<std::int64_t> done = 0;
    target.store->search(
        queries, Consensus::mostVoters, 1, [&](std::size_t image, std::vector<SentenceStore::Hit> hits) {
            training.job.advance("Making pseudo-pairs", done++, std::ssize(queries));
            if (std::ranges::none_of(hits, isKept)) {
                target.store->search({&queries[image], 1}, SIZE_MAX, 1, [&](std::size_t, const auto& all) {
                    hits.assign(all.begin(), std::ranges::find_if(all, isKept) + 1);
                });
            }
            matches.ofImages[image] =
                matcher.match(hits, choice, count, Random(hash64("pseudo-pairs", training.seed), image));
        });
    return matches;
}

} // namespace crosscap
