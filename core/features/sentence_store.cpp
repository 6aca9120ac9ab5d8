#include "features/sentence_store.h"

#include "data/containers/stored_bytes.h"
#include "features/joint_space.h"
#include "support/hash.h"

#include <algorithm>

namespace crosscap {

std::vector<SentenceStore::Hit> SentenceStore::nearest(std::span<const float> picture, std::uint64_t owner,
                                                       std::size_t count, double centring) const {
    std::vector<Hit> hits;
    for (std::size_t index = 0; index < sentences_.size(); ++index) {
        if (std::ranges::count(sentences_[index].owners, owner) == 0) {
            const float plain = cosine(picture, vectors_.row(index));
            hits.push_back(
                {index, plain, plain - static_cast<float>(centring) * sentences_[index].usualCosine});
        }
    }
    std::ranges::stable_sort(hits, std::greater(), &Hit::nearness);
    hits.resize(std::min(hits.size(), count));
    return hits;
}

void SentenceStore::checkSpace(const std::string& space) const {
    if (space != space_) {
        throw InputError("the run has the sentence vectors of " + space_ +
                         ", and cannot compare them with pictures of another encoder (" + space + ')');
    }
}

std::uint64_t pictureKey(const fs::path& file) {
    try {
        return hash64(StoredBytes(file).bytes());
    } catch (const InputError&) {
        return 0;
    }
}

} // namespace crosscap
