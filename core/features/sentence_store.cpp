#include "features/sentence_store.h"

#include "data/containers/stored_bytes.h"
#include "features/store_tensors.h"
#include "support/hash.h"
#include "support/parallel.h"
#include "support/strings.h"
#include "tensors/one_dnn.h"
#include "text/tokenizer.h"

#include <algorithm>
#include <set>

namespace crosscap {

void SentenceStore::search(std::span<const Query> queries, std::size_t count, double centring,
                           const std::function<void(std::size_t, std::vector<Hit>)>& take) const {
    const auto width = static_cast<std::int64_t>(vectors_.columns);
    // from_blob wants a pointer that it could write through; nothing is written.
    const Tensor stored =
        torch::from_blob(const_cast<float*>(vectors_.values.data()), {std::ssize(sentences_), width});
    for (std::size_t first = 0; first < queries.size(); first += picturesAtOnce) {
        const auto part =
            queries.subspan(first, std::min<std::size_t>(picturesAtOnce, queries.size() - first));
        const Tensor pictures = torch::zeros({std::ssize(part), width});
        for (std::size_t row = 0; row < part.size(); ++row) {
            std::ranges::copy(part[row].vector, pictures.data_ptr<float>() + row * width);
        }
        const Tensor products = rowProducts(pictures, stored);
        parallelFor(part.size(), [&, cosines = products.data_ptr<float>()](std::size_t row) {
            if (part[row].vector.empty()) {
                return;
            }
            const std::uint64_t owner = part[row].file == nullptr ? 0 : pictureKey(*part[row].file);
            std::vector<Hit> all;
            for (std::size_t index = 0; index < sentences_.size(); ++index) {
                if (!contains(sentences_[index].owners, owner)) {
                    const float cosine = cosines[row * sentences_.size() + index];
                    all.push_back(
                        {index, cosine, cosine - static_cast<float>(centring) * sentences_[index].bias});
                }
            }
            std::vector<Hit> nearest(std::min(all.size(), count));
            const auto rank = [](const Hit& hit) { return std::pair(-hit.nearness, hit.sentence); };
            std::ranges::partial_sort_copy(all, nearest, {}, rank, rank);
            take(first + row, std::move(nearest));
        });
    }
}

void SentenceStore::checkSpace(const std::string& space) const {
    if (space != space_) {
        throw InputError("the run has the sentence vectors of " + space_ +
                         ", and cannot compare them with pictures of another encoder (" + space + ')');
    }
}

std::vector<SentenceStore::Query> queriesOf(const Domain& domain, const std::vector<std::size_t>& items,
                                            const UnitVectors& pictures) {
    return mapped(items, [&](std::size_t item) {
        return SentenceStore::Query{pictures.vector(item), &domain.items[item].file};
    });
}

std::vector<std::string> drawSentences(const std::vector<std::string>& texts, std::size_t most,
                                       std::uint64_t seed) {
    std::set<std::pair<std::uint64_t, std::string_view>> order;
    for (const std::string& text : texts) {
        order.emplace(hash64(trimmed(text), seed), trimmed(text));
    }
    std::vector<std::string> drawn;
    for (auto next = order.begin(); next != order.end() && drawn.size() < most; ++next) {
        if (!tokenize(next->second).empty()) {
            drawn.emplace_back(next->second);
        }
    }
    return drawn;
}

std::uint64_t pictureKey(const fs::path& file) {
    try {
        return hash64(StoredBytes(file).bytes());
    } catch (const InputError&) {
        return 0;
    }
}

} // namespace crosscap
