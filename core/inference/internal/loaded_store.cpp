#include "inference/internal/loaded_store.h"

#include "inference/internal/loaded_run.h"
#include "support/parallel.h"
#include "training/internal/store_guard.h"

#include <atomic>
#include <set>

namespace crosscap {
namespace {

constexpr std::size_t keptNeighbours = 8;

SentenceStore storeAt(const Run& run, std::optional<std::int64_t> step) {
    checkHasCheckpoint(run, step.value_or(StoreGuard::step));
    return StoreGuard::read(run.weightsFile(StoreGuard::step));
}

} // namespace

LoadedStore::LoadedStore(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step,
                         const Settings& overrides)
    : cacheFolder_(workspace.cacheFolder()), settings_(withOverrides(run.settings(), overrides)),
      retriever_(storeAt(run, step), readOptions<RetrievalOptions>(settings_)) {
    if (!overrides.contains("encoder.image")) {
        settings_["encoder.image"] = retriever_.store().encoder();
    }
}

std::vector<std::string> LoadedStore::vocabulary() const {
    std::set<std::string> words;
    for (const StoredSentence& sentence : retriever_.store().sentences()) {
        std::ranges::move(tokenize(sentence.text), std::inserter(words, words.end()));
    }
    return {words.begin(), words.end()};
}

std::shared_ptr<const UnitVectors>
LoadedStore::vectorsOf(const Domain& domain, const std::vector<std::size_t>& images, const Job& job) {
    if (!space_) {
        space_.emplace(encoderOptions(settings_), cacheFolder_, job);
    }
    retriever_.store().checkSpace(space_->identity());
    return space_->pictures(domain, images, job);
}

std::vector<std::optional<GeneratedCaption>>
LoadedStore::caption(const Domain& domain, const std::vector<std::size_t>& images, const Job& job) {
    const std::shared_ptr<const UnitVectors> vectors = vectorsOf(domain, images, job);
    const std::vector<StoredSentence>& sentences = retriever_.store().sentences();
    std::vector<std::optional<GeneratedCaption>> captions(images.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(images.size(), [&](std::size_t place) {
        job.advance("Captioning", done++, std::ssize(images));
        const std::span<const float> picture = vectors->vector(images[place]);
        if (picture.empty()) {
            return;
        }
        GeneratedCaption& caption = captions[place].emplace();
        if (const auto found = retriever_.retrieve(picture, pictureKey(domain.items[images[place]].file))) {
            caption.text = sentences[found->sentence].text;
            for (const auto& [sentence, cosine, weight] : found->neighbours) {
                if (caption.neighbours.size() < keptNeighbours || sentence == found->sentence) {
                    caption.neighbours.push_back({sentences[sentence].text, cosine, weight});
                }
            }
        }
    });
    return captions;
}

Matrix LoadedStore::embed(const Domain& domain, const std::vector<std::size_t>& images, const Job& job) {
    const std::shared_ptr<const UnitVectors> vectors = vectorsOf(domain, images, job);
    Matrix embeddings(images.size(), vectors->width());
    for (std::size_t place = 0; place < images.size(); ++place) {
        std::ranges::copy(vectors->vector(images[place]), embeddings.row(place).begin());
    }
    return embeddings;
}

} // namespace crosscap
