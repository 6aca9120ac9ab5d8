#include "inference/internal/sources.h"
#include "methods/retrieval/consensus.h"
#include "methods/retrieval/retrieval.h"

#include <atomic>
#include <set>

namespace crosscap {
namespace {

/// Captions a picture with the one of its nearest sentences that agrees most with the others.
class StoreSource final : public CaptionSource {
public:
    StoreSource(Workspace workspace, Run run, const Settings& settings,
                std::shared_ptr<const SentenceStore> store)
        : CaptionSource(settings, onlyStep), workspace_(std::move(workspace)), run_(std::move(run)),
          options_(readOptions<RetrievalOptions>(settings)), store_(std::move(store)), consensus_(*store_),
          feed_(workspace_.cacheFolder(), settings, run_.plan()) {}

    std::optional<std::vector<std::string>> vocabulary() const override {
        std::set<std::string> words;
        for (const StoredSentence& sentence : store_->sentences()) {
            std::ranges::move(tokenize(sentence.text), std::inserter(words, words.end()));
        }
        return std::vector(words.begin(), words.end());
    }

    void compose(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t count,
                 const Taker& take, const Job& job) override {
        const std::shared_ptr<const UnitVectors> vectors = vectorsOf(domain, pictures, job);
        std::atomic<std::int64_t> done = 0;
        store_->search(queriesOf(domain, pictures, *vectors), options_.neighbours, options_.centring,
                       [&](std::size_t place, const std::vector<SentenceStore::Hit>& hits) {
                           job.advance("Captioning", done++, std::ssize(pictures));
                           take(place,
                                hits.empty() ? std::vector<GeneratedCaption>(1) : mostAgreed(hits, count));
                       });
    }

    Matrix embed(const Domain& domain, const std::vector<std::size_t>& pictures, const Job& job) override {
        return vectorsOf(domain, pictures, job)->rows(pictures);
    }

private:
    std::string weightsDigest(const Job& job) const override {
        return crosscap::weightsDigest(DataSurvey(workspace_, job), run_, step());
    }

    std::shared_ptr<const UnitVectors> vectorsOf(const Domain& domain,
                                                 const std::vector<std::size_t>& pictures, const Job& job) {
        store_->checkSpace(feed_.space(job)->identity());
        return feed_.space(job)->pictures(domain, pictures, job);
    }

    std::vector<GeneratedCaption> mostAgreed(const std::vector<SentenceStore::Hit>& hits,
                                             std::size_t count) const {
        constexpr std::size_t keptNeighbours = 8;
        const std::vector<StoredSentence>& sentences = store_->sentences();
        const std::vector<Consensus::Voter> voters = Consensus::voters(hits, options_.temperature);
        const std::vector<double> merits = consensus_.merits(voters);
        std::vector<float> weights(hits.size());
        std::ranges::transform(voters, weights.begin(), [&](const Consensus::Voter& voter) {
            return static_cast<float>(static_cast<double>(sentences[voter.sentence].count) * voter.vote);
        });
        const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
        const auto rankedBy = [](const auto& values) {
            std::vector<std::size_t> order = firstIndices(values.size());
            std::ranges::stable_sort(order, std::greater(), [&](std::size_t hit) { return values[hit]; });
            return order;
        };
        std::vector<std::size_t> best = rankedBy(merits);
        if (rules().style().isSet()) {
            std::ranges::stable_partition(best, [&](std::size_t hit) {
                return rules().breaches(rules().fitted(sentences[hits[hit].sentence].text)).empty();
            });
        }
        std::ranges::rotate(best, best.begin() + std::ptrdiff_t(round() * count % best.size()));
        std::vector<GeneratedCaption> captions;
        for (const std::size_t chosen : std::span(best).first(std::min(count, best.size()))) {
            GeneratedCaption& caption =
                captions.emplace_back(GeneratedCaption{sentences[hits[chosen].sentence].text});
            for (const std::size_t hit : rankedBy(weights)) {
                if (caption.neighbours.size() < keptNeighbours || hit == chosen) {
                    const float cosine = run_.plan().store.byPictures ? hits[hit].nearness : hits[hit].cosine;
                    caption.neighbours.push_back(
                        {sentences[hits[hit].sentence].text, cosine, weights[hit] / total});
                }
            }
        }
        return captions;
    }

    Workspace workspace_;
    Run run_;
    RetrievalOptions options_;
    std::shared_ptr<const SentenceStore> store_;
    Consensus consensus_;
    PictureFeed feed_;
};

} // namespace

std::unique_ptr<CaptionSource> openStore(const Workspace& workspace, const Run& run,
                                         const Settings& overrides) {
    Settings settings = withOverrides(run.settings(), run.plan(), overrides);
    std::shared_ptr<const SentenceStore> store = StoreGuard::read(run.weightsFile(onlyStep));
    if (!overrides.contains("encoder.image")) {
        settings["encoder.image"] = store->encoder();
    }
    return std::make_unique<StoreSource>(workspace, run, settings, std::move(store));
}

} // namespace crosscap
