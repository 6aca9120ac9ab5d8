#include "features/store_tensors.h"

#include "tensors/one_dnn.h"

namespace crosscap {
namespace {

template <class Value>
Tensor columnOf(const SentenceStore& store, Value StoredSentence::* member) {
    const std::vector<float> values = mapped(store.sentences(), [&](const StoredSentence& sentence) {
        return static_cast<float>(sentence.*member);
    });
    return at::tensor(values);
}

} // namespace

Tensor countsOf(const SentenceStore& store) {
    return columnOf(store, &StoredSentence::count);
}

Tensor biasesOf(const SentenceStore& store) {
    return columnOf(store, &StoredSentence::bias);
}

Tensor vectorsOf(const SentenceStore& store) {
    return at::tensor(store.vectors().values).view({std::ssize(store.sentences()), -1});
}

Tensor balancingOffsets(const Tensor& pictures, const Tensor& sentences, const Tensor& counts,
                        std::int64_t keptProducts) {
    constexpr int iterations = 30;
    const std::vector<Tensor> blocks = pictures.split(picturesAtOnce);
    std::vector<Tensor> kept;
    const Tensor repeats = counts.to(torch::kFloat64);
    Tensor scales = torch::ones_like(repeats);
    for (int iteration = 0; iteration < iterations; ++iteration) {
        Tensor used = torch::zeros_like(scales);
        for (std::int64_t block = 0; block < std::ssize(blocks); ++block) {
            // In double precision, where no cosine's exponential overflows.
            const Tensor kernel = block < std::ssize(kept) ? kept[block]
                                                           : rowProducts(blocks[block], sentences)
                                                                 .to(torch::kFloat64)
                                                                 .div_(beliefTemperature)
                                                                 .exp_();
            if (iteration == 0 && (block + 1) * picturesAtOnce * sentences.size(0) <= keptProducts) {
                kept.push_back(kernel);
            }
            used += kernel.t().mv(kernel.mv(scales * repeats).reciprocal());
        }
        scales = used.reciprocal();
        scales /= scales.max();
    }
    return (scales.log() * beliefTemperature).to(torch::kFloat32);
}

} // namespace crosscap
