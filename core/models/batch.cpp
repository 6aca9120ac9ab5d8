#include "models/batch.h"

#include "tensors/layers.h"

#include <algorithm>

namespace crosscap {

WordLayout::WordLayout(const std::vector<std::int64_t>& lengths, torch::Device device) {
    constexpr std::size_t sizeStep = 32;
    const std::int64_t longest = std::ranges::max(lengths);
    std::vector<std::int64_t> packedFrom;
    std::vector<std::int64_t> paddedFrom(lengths.size() * longest);
    for (std::int64_t caption = 0; caption < std::ssize(lengths); ++caption) {
        starts_.push_back(std::ssize(packedFrom));
        for (std::int64_t place = caption * longest; place < caption * longest + lengths[caption]; ++place) {
            paddedFrom[place] = std::ssize(packedFrom);
            packedFrom.push_back(place);
        }
    }
    starts_.push_back(std::ssize(packedFrom));
    packedFrom.resize((packedFrom.size() + sizeStep - 1) / sizeStep * sizeStep);
    packedFrom_ = indexTensor(packedFrom, device);
    paddedFrom_ = indexTensor(paddedFrom, device).view({-1, longest});
}

Tensor WordLayout::pack(const Tensor& padded) const {
    const Tensor flat = padded.flatten(0, 1);
    return packedFrom_.defined() ? flat.index_select(0, packedFrom_) : flat;
}

Tensor WordLayout::pad(const Tensor& packed) const {
    if (!paddedFrom_.defined()) {
        return packed.unsqueeze(1);
    }
    return packed.index_select(0, paddedFrom_.flatten()).unflatten(0, paddedFrom_.sizes());
}

CaptionBatch::CaptionBatch(const std::vector<WordIds>& captions, torch::Device device) {
    const std::vector<std::int64_t> lengths =
        mapped(captions, [&](const WordIds& caption) { return std::ssize(caption); });
    const std::int64_t longest = std::ranges::max(lengths);
    std::vector<std::int64_t> padded(captions.size() * longest, Vocabulary::pad);
    for (std::size_t row = 0; row < captions.size(); ++row) {
        std::ranges::copy(captions[row], padded.data() + row * longest);
    }
    words = indexTensor(padded, device).view({-1, longest});
    inputs = torch::constant_pad_nd(words.slice(1, 0, -1), {1, 0}, Vocabulary::start);
    mask = torch::arange(longest, words.options()) < indexTensor(lengths, device).unsqueeze(1);
    layout = WordLayout(lengths, device);
}

std::vector<WordIds> wordRows(const Tensor& words) {
    const Tensor onHost = words.to(torch::kCPU, torch::kInt32).contiguous();
    std::vector<WordIds> rows;
    rows.reserve(onHost.size(0));
    for (std::int64_t row = 0; row < onHost.size(0); ++row) {
        const WordId* first = onHost.data_ptr<WordId>() + row * onHost.size(1);
        rows.emplace_back(first, std::find(first, first + onHost.size(1), Vocabulary::pad));
    }
    return rows;
}

} // namespace crosscap
