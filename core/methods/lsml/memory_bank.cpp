#include "methods/lsml/memory_bank.h"

#include "tensors/layers.h"

namespace crosscap {

MemoryBank::MemoryBank(const Initializer& init, std::int64_t capacity, std::int64_t width)
    : embeddings_(register_buffer("embeddings", init.constant({capacity, width}, 0))),
      members_(register_buffer("members", torch::zeros({capacity, 3}, torch::kInt64))),
      pushed_(register_buffer("pushed", torch::zeros({}, torch::kInt64))) {}

void MemoryBank::keep(std::size_t slot, const Sample& sample, const Cues& cues, std::size_t row) {
    if (cues_.words.empty()) {
        cues_.words.resize(members_.size(0));
        cues_.vectors = Matrix(members_.size(0), cues.vectors.columns);
    }
    samples_.resize(std::max(samples_.size(), slot + 1));
    samples_[slot] = sample;
    cues_.words[slot] = cues.words[row];
    std::ranges::copy(cues.vectors.row(row), cues_.vectors.row(slot).begin());
}

void MemoryBank::push(std::span<const Sample> samples, const Cues& cues, const Tensor& embeddings) {
    const std::int64_t capacity = members_.size(0);
    const std::int64_t first = std::max<std::int64_t>(std::ssize(samples) - capacity, 0);
    std::int64_t& pushed = *pushed_.data_ptr<std::int64_t>();
    std::vector<std::int64_t> slots;
    for (std::int64_t row = first; row < std::ssize(samples); ++row) {
        const std::int64_t slot = slots.emplace_back(pushed++ % capacity);
        const Sample& sample = samples[row];
        std::ranges::copy(std::array{sample.set, sample.image, sample.caption},
                          members_.data_ptr<std::int64_t>() + 3 * slot);
        keep(slot, sample, cues, row);
    }
    embeddings_.index_copy_(0, indexTensor(slots, embeddings_.device()), embeddings.detach().slice(0, first));
}

void MemoryBank::recall(Guide& guide) {
    const std::int64_t count = std::min(pushed_.item<std::int64_t>(), members_.size(0));
    const std::vector<Sample> samples = mapped(firstIndices(count), [&](std::size_t slot) {
        const std::int64_t* member = members_.data_ptr<std::int64_t>() + 3 * slot;
        return Sample{static_cast<std::size_t>(member[0]), static_cast<std::size_t>(member[1]),
                      static_cast<std::size_t>(member[2])};
    });
    const Cues cues = guide.cues(samples);
    for (std::int64_t slot = 0; slot < count; ++slot) {
        keep(slot, samples[slot], cues, slot);
    }
}

} // namespace crosscap
