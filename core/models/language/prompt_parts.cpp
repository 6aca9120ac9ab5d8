#include "models/language/prompt_parts.h"

namespace crosscap {
namespace {

/// That `member` of all parts, with zeros for those that lack it. Undefined if all do.
Tensor joinedParts(const std::vector<PromptPart>& parts, Tensor PromptPart::* member, std::int64_t images) {
    const auto given = std::ranges::find_if(parts, &Tensor::defined, member);
    if (given == parts.end()) {
        return {};
    }
    const Tensor& example = (*given).*member;
    return torch::cat(
        mapped(parts,
               [&](const PromptPart& part) {
                   std::vector<std::int64_t> shape = example.sizes().vec();
                   shape[0] = images;
                   shape[1] = part.inputs.size(1);
                   return ((part.*member).defined() ? part.*member : example.new_zeros({})).expand(shape);
               }),
        1);
}

} // namespace

PackedPrompt::PackedPrompt(const std::vector<PromptPart>& parts, std::int64_t images)
    : nextPosition(torch::zeros({images, 1}, parts.front().inputs.options().dtype(torch::kInt64))) {
    const bool hasPlaces = std::ranges::any_of(parts, &Tensor::defined, &PromptPart::places);
    std::vector<Tensor> masks;
    std::vector<Tensor> places;
    for (const PromptPart& part : parts) {
        if (part.inputs.size(1) == 0) {
            continue;
        }
        const Tensor real = (part.mask.defined() ? part.mask : nextPosition.new_ones({}, torch::kBool))
                                .expand({images, part.inputs.size(1)});
        const Tensor own = part.places.defined()
                               ? part.places
                               : (real.cumsum(1) - 1).unsqueeze(2).expand({-1, -1, hasPlaces ? 3 : 1});
        masks.push_back(real);
        places.push_back(own + nextPosition.unsqueeze(2));
        nextPosition = nextPosition + own.amax(2).where(real, -1).amax(1, true) + 1;
    }
    const Tensor real = torch::cat(masks, 1);
    const Tensor counts = real.sum(1).cpu();
    const std::vector<std::int64_t> lengths(counts.data_ptr<std::int64_t>(),
                                            counts.data_ptr<std::int64_t>() + images);
    layout = WordLayout(lengths, real.device());
    // The padding of all parts goes to the end, where a causal model does not see it.
    const Tensor order =
        real.logical_not().to(torch::kInt8).argsort(true, 1, false).slice(1, 0, std::ranges::max(lengths));
    const Tensor rows =
        layout.pack(order + torch::arange(images, order.options()).unsqueeze(1) * real.size(1));
    const auto packed = [&](const Tensor& values) { return values.flatten(0, 1).index_select(0, rows); };

    inputs = packed(joinedParts(parts, &PromptPart::inputs, images)).to(torch::kFloat32);
    positions = packed(torch::cat(places, 1)).squeeze(1);
    if (const Tensor all = joinedParts(parts, &PromptPart::additions, images); all.defined()) {
        additions = packed(all).split(inputs.size(1), 1);
    }
    mask = real.gather(1, order).contiguous();
    if (const Tensor all = joinedParts(parts, &PromptPart::regions, images); all.defined()) {
        regions = all.gather(1, order);
    }
}

} // namespace crosscap
