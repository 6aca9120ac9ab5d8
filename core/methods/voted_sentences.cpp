#include "methods/voted_sentences.h"

#include "methods/adaptation/options.h"
#include "methods/retrieval/consensus.h"

namespace crosscap {

std::vector<std::vector<std::size_t>> votedSentences(const SentenceStore& store,
                                                     std::span<const SentenceStore::Query> pictures,
                                                     std::int64_t count, const Settings& settings,
                                                     bool areTrainedOn, const Job& job) {
    constexpr std::size_t picturesForEachWithout = 4;
    constexpr std::size_t mostOwnSentences = 10;
    const auto pairing = readOptions<PseudoPairOptions>(settings);
    const Consensus consensus(store);
    const auto bestOf = [&](const std::vector<SentenceStore::Hit>& hits, std::int64_t most) {
        std::vector<Consensus::Ranked> ranked =
            consensus.ranking(Consensus::voters(hits, pairing.temperature));
        ranked.resize(std::min(std::ssize(ranked), most));
        return mapped(ranked, &Consensus::Ranked::sentence);
    };
    std::vector<std::vector<std::size_t>> sentences(pictures.size());
    store.search(
        pictures, Consensus::mostVoters, 1, [&](std::size_t picture, std::vector<SentenceStore::Hit> hits) {
            job.throwIfStopped();
            if (areTrainedOn && picture % picturesForEachWithout == 0) {
                return; // so that an exported adapter works without the sentences
            }
            if (areTrainedOn) {
                // With its pairs in its prompt, a picture would teach the captioner to copy and not to look.
                // Its share of nearest sentences goes too, since those may have been written for it.
                const std::vector<std::size_t> pairs = bestOf(hits, pairing.agreedPerImage());
                std::erase_if(hits,
                              [&](const SentenceStore::Hit& hit) { return contains(pairs, hit.sentence); });
                const std::size_t share = (store.sentences().size() + pictures.size() - 1) / pictures.size();
                hits.erase(hits.begin(), hits.begin() + std::ptrdiff_t(std::min(
                                                            {share, mostOwnSentences, hits.size() / 2})));
            }
            sentences[picture] = bestOf(hits, count);
        });
    return sentences;
}

} // namespace crosscap
