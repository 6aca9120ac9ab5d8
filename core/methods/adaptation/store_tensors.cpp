#include "methods/adaptation/store_tensors.h"

#include "support/strings.h"

#include <algorithm>
#include <unordered_map>

namespace crosscap {
namespace {

template <class Value>
Tensor columnOf(const SentenceStore& store, Value StoredSentence::* member) {
    std::vector<float> values;
    for (const StoredSentence& sentence : store.sentences()) {
        values.push_back(static_cast<float>(sentence.*member));
    }
    return at::tensor(values);
}

} // namespace

Tensor countsOf(const SentenceStore& store) {
    return columnOf(store, &StoredSentence::count);
}

Tensor usualCosinesOf(const SentenceStore& store) {
    return columnOf(store, &StoredSentence::usualCosine);
}

std::vector<std::int64_t> placesOfStored(const UnpairedSet& target) {
    std::unordered_map<std::string_view, std::int64_t> placeOf;
    for (std::int64_t place = 0; place < std::ssize(target.sentences); ++place) {
        placeOf.emplace(trimmed(target.sentences[place].text), place);
    }
    std::vector<std::int64_t> places;
    for (const StoredSentence& sentence : target.store->sentences()) {
        const auto found = placeOf.find(sentence.text);
        places.push_back(found == placeOf.end() ? -1 : found->second);
    }
    if (std::ranges::max(places) < 0) {
        throw InputError(
            "each of the sentences that were embedded has an unknown word. Raise sentences.most, "
            "or lower vocabulary.min_count");
    }
    return places;
}

Tensor vectorsOf(const SentenceStore& store) {
    return at::tensor(store.vectors().values).view({std::ssize(store.sentences()), -1});
}

Tensor balancingOffsets(const Tensor& cosines, const Tensor& counts) {
    constexpr int iterations = 30;
    // In double precision, where no cosine's exponential overflows.
    const Tensor kernel = (cosines.to(torch::kFloat64) / beliefTemperature).exp();
    const Tensor repeats = counts.to(torch::kFloat64);
    Tensor scales = torch::ones_like(repeats);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        scales = kernel.t().mv(kernel.mv(scales * repeats).reciprocal()).reciprocal();
        scales /= scales.max();
    }
    return (scales.log() * beliefTemperature).to(torch::kFloat32);
}

} // namespace crosscap
