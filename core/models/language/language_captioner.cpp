#include "models/language/language_captioner.h"

#include "tensors/layers.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

using pretrained::Site;

constexpr std::int64_t leastRoomForCaption = 16;
/// The logit of a token that is never said. It is finite, since label smoothing takes the mean of all.
constexpr double unsaid = -1000;

ModelShape withItsPieces(ModelShape shape) {
    shape.pieces = {shape.backbone, &shape.backbone->pieces()};
    return shape;
}

KeysAndValues promptOf(const DecoderState& state, std::size_t block) {
    return {state.ofImages[2 * block], state.ofImages[2 * block + 1]};
}

std::size_t blocksOf(const DecoderState& state) {
    return state.ofImages.size() / 2 - 1;
}

/// From packed [tokens, key heads, head width].
Tensor byHead(const Tensor& packed, const WordLayout& layout) {
    return layout.pad(packed).transpose(1, 2).contiguous();
}

/// [tokens, keys and then values]
Tensor sideBySide(const Tensor& keys, const Tensor& values) {
    return torch::cat({keys, values}, 1).flatten(1);
}

} // namespace

LanguageCaptioner::LanguageCaptioner(Initializer& init, const ModelShape& shape, const TuningOptions& options)
    : Captioner(init, withItsPieces(shape),
                {.encoder = shape.backbone->shape().width, .output = shape.backbone->shape().width}),
      tokenBias_(register_buffer("token_bias", init.constant({language().pieces().sayable()}, 0))) {
    for (const WordId token : {Vocabulary::pad, Vocabulary::start, Vocabulary::unknown}) {
        tokenBias_[token].fill_(unsaid);
    }
    const pretrained::LanguageShape& sizes = language().shape();
    for (std::size_t block = 0; options.rank > 0 && std::cmp_less(block, sizes.layers); ++block) {
        const auto adapt = [&](Site site, std::int64_t inputs, std::int64_t outputs) {
            loras_[{block, site}] = add<Lora>(loraName(block, site), init, inputs, outputs, options);
        };
        adapt(Site::QueryKeyValue, sizes.width, (sizes.heads + 2 * sizes.keyHeads) * sizes.headWidth);
        adapt(Site::AttentionOutput, sizes.heads * sizes.headWidth, sizes.width);
        adapt(Site::Contract, sizes.innerWidth, sizes.width);
    }
    // It starts as real words (Lester et al. 2021).
    const WordIds phrase = language().pieces().split(" A caption for this picture");
    WordIds tokens;
    for (std::size_t place = 0; std::cmp_less(place, options.softTokens); ++place) {
        tokens.push_back(phrase[place % phrase.size()]);
    }
    softPrompt_ = embedded(tokens).inputs;
    if (!tokens.empty()) {
        register_parameter("soft_prompt", softPrompt_);
    }
}

std::string LanguageCaptioner::loraName(std::size_t block, Site site) {
    constexpr std::array sites{"query_key_value", "attention_output", "contract"};
    return fmt::format("lora{}_{}", block, sites.at(static_cast<std::size_t>(site)));
}

LanguageCaptioner::PromptPart LanguageCaptioner::embedded(const WordIds& tokens) const {
    return {language().embed(indexTensor({tokens.begin(), tokens.end()}, compute().device)).unsqueeze(0)};
}

void LanguageCaptioner::reservePrompt(std::int64_t longest) {
    if (longest + leastRoomForCaption > language().shape().context) {
        throw InputError(
            fmt::format("the prompt can take {} tokens, which leaves no room for a caption in the {} "
                        "that the language model reads",
                        longest, language().shape().context));
    }
    longestPrompt_ = longest;
}

std::int64_t LanguageCaptioner::mostTokens(std::int64_t words) const {
    return std::min(Captioner::mostTokens(words), language().shape().context - longestPrompt_ - 1);
}

Tensor LanguageCaptioner::run(const Tensor& inputs, const Tensor& positions,
                              decltype(pretrained::BlockHooks::attend) attend) const {
    const auto adapt = [this](std::size_t block, Site site, const Tensor& input, const Tensor& output) {
        return loras_.empty() ? output : (*loras_.at({block, site}))(input, output);
    };
    return language().run(inputs, positions, {std::move(attend), adapt});
}

DecoderState LanguageCaptioner::start(const Encoded& encoded, std::int64_t /*captionsPerImage*/) const {
    const auto flags = torch::device(compute().device).dtype(torch::kBool);
    std::vector<Tensor> parts;
    std::vector<Tensor> masks;
    Tensor regionPlaces;
    std::int64_t length = 0;
    for (const auto& [inputs, mask, isRegions] : prompt(encoded)) {
        if (isRegions) {
            regionPlaces = torch::arange(length, length + inputs.size(1), compute().device);
        }
        length += inputs.size(1);
        parts.push_back(inputs.to(torch::kFloat32).expand({encoded.size(), -1, -1}));
        masks.push_back(mask.defined() ? mask : torch::ones({encoded.size(), inputs.size(1)}, flags));
    }
    const Tensor real = torch::cat(masks, 1);
    const Tensor counts = real.sum(1).cpu();
    const WordLayout layout(
        {counts.data_ptr<std::int64_t>(), counts.data_ptr<std::int64_t>() + counts.numel()},
        compute().device);
    const Tensor positions =
        torch::arange(counts.max().item<std::int64_t>(), compute().device).expand({encoded.size(), -1});
    // The padding of all parts goes to the end, where a causal model does not see it.
    const Tensor order =
        real.logical_not().to(torch::kInt8).argsort(true, 1, false).slice(1, 0, positions.size(1));
    const Tensor inputs = torch::cat(parts, 1).take_along_dim(order.unsqueeze(2), 1);

    const auto blocks = static_cast<std::size_t>(language().shape().layers);
    DecoderState state;
    run(layout.pack(inputs), layout.pack(positions), [&](std::size_t block, const pretrained::Heads& heads) {
        const KeysAndValues own{byHead(heads.keys, layout), byHead(heads.values, layout)};
        state.ofImages.insert(state.ofImages.end(), {own.keys, own.values});
        if (block + 1 == blocks) {
            return Tensor(); // nothing is predicted from the prompt
        }
        if (heads.keys.is_cpu()) {
            return attendInRows(heads.queries, layout.starts(), sideBySide(heads.keys, heads.values),
                                layout.starts());
        }
        const Tensor mixed = torch::scaled_dot_product_attention(byHead(heads.queries, layout), own.keys,
                                                                 own.values, {}, 0, true, {}, true);
        return layout.pack(mixed.transpose(1, 2).flatten(2));
    });
    state.ofImages.push_back(regionPlaces.defined() ? order.unsqueeze(2) == regionPlaces : Tensor());
    state.ofImages.push_back(real.gather(1, order).contiguous());
    return state;
}

LanguageCaptioner::Attender LanguageCaptioner::byWholeCaches(DecoderState& state, const WordLayout& layout) {
    state.ofCaptions.resize(2 * blocksOf(state));
    return [&](std::size_t block, const pretrained::Heads& heads) {
        const auto appended = [&](std::size_t index, const Tensor& packed) {
            Tensor& cache = state.ofCaptions[index];
            cache = cache.defined() ? torch::cat({cache, byHead(packed, layout)}, 2) : byHead(packed, layout);
            return cache;
        };
        const auto [mixed, ofPrompt] =
            attendAfterPrompt(layout.pad(heads.queries),
                              {appended(2 * block, heads.keys), appended(2 * block + 1, heads.values)},
                              promptOf(state, block), state.ofImages.back());
        return PromptAttention{layout.pack(mixed), ofPrompt};
    };
}

LanguageCaptioner::Attender LanguageCaptioner::byRows(const DecoderState& state, const WordLayout& layout) {
    const Tensor& promptMask = state.ofImages.back();
    const Tensor promptLengths = promptMask.sum(1);
    const std::vector<std::int64_t>& starts = layout.starts();
    const std::int64_t captions = std::ssize(starts) - 1;
    // Of the padded prompts and then the captions, the rows that each caption sees.
    std::vector<std::int64_t> seen;
    std::vector<std::int64_t> keyStarts{0};
    for (std::int64_t caption = 0; caption < captions; ++caption) {
        const std::int64_t image = caption / (captions / promptMask.size(0));
        append(seen,
               firstIndices(promptLengths.const_data_ptr<std::int64_t>()[image], image * promptMask.size(1)));
        append(seen,
               firstIndices(starts[caption + 1] - starts[caption], promptMask.numel() + starts[caption]));
        keyStarts.push_back(std::ssize(seen));
    }
    return [&, keyStarts, rows = indexTensor(seen, at::kCPU)](std::size_t block,
                                                              const pretrained::Heads& heads) {
        const auto [keys, values] = promptOf(state, block);
        const Tensor all =
            torch::cat({sideBySide(keys.transpose(1, 2).flatten(0, 1), values.transpose(1, 2).flatten(0, 1)),
                        sideBySide(heads.keys, heads.values)});
        return PromptAttention{attendInRows(heads.queries, starts, all.index_select(0, rows), keyStarts)};
    };
}

LanguageCaptioner::Attender LanguageCaptioner::byHistory(DecoderState& state, std::int64_t captions) {
    state.ofCaptions.push_back(torch::arange(captions).unsqueeze(1));
    state.ofCaptions = {torch::cat(state.ofCaptions, 1)};
    return [&](std::size_t block, const pretrained::Heads& heads) {
        state.history.insert(state.history.end(), {heads.keys.clone(at::MemoryFormat::Contiguous),
                                                   heads.values.clone(at::MemoryFormat::Contiguous)});
        StepHistory own{.ancestry = state.ofCaptions.front()};
        for (std::size_t index = 2 * block; index < state.history.size(); index += 2 * blocksOf(state)) {
            own.steps.push_back({state.history[index], state.history[index + 1]});
        }
        const auto [mixed, ofPrompt] =
            stepAfterPrompt(heads.queries, own, promptOf(state, block), state.ofImages.back());
        return PromptAttention{mixed.squeeze(1), ofPrompt};
    };
}

Tensor LanguageCaptioner::extend(const DecoderState& state, const Tensor& tokens, const WordLayout& layout,
                                 const Attender& attend, Tensor* attention) const {
    const Tensor& promptMask = state.ofImages.back();
    const Tensor positions =
        promptMask.sum(1, true).repeat_interleave(tokens.size(0) / promptMask.size(0), 0) +
        torch::arange(state.position, state.position + tokens.size(1), tokens.device());
    const Tensor& isRegion = state.ofImages[2 * blocksOf(state)];
    std::vector<Tensor> onPrompt;
    const auto mix = [&](std::size_t block, const pretrained::Heads& heads) {
        const PromptAttention result = attend(block, heads);
        if (attention != nullptr && isRegion.defined()) {
            onPrompt.push_back(result.ofPrompt.sum({1, 2}));
        }
        return result.mixed;
    };
    Tensor states = run(language().embed(layout.pack(tokens)), layout.pack(positions), mix);
    if (!onPrompt.empty()) {
        const Tensor ofAllHeads = torch::stack(onPrompt).sum(0).unflatten(0, {isRegion.size(0), -1});
        const Tensor onRegions = ofAllHeads.bmm(isRegion.to(torch::kFloat32)).flatten(0, 1);
        *attention = onRegions / onRegions.sum(1, true);
    }
    return states;
}

Tensor LanguageCaptioner::advance(DecoderState& state, const Tensor& tokens, const Pass& /*pass*/,
                                  Tensor* attention) const {
    const bool decoding = tokens.is_cpu() && !torch::GradMode::is_enabled();
    TORCH_CHECK(decoding || state.history.empty(), "a caption that began without a gradient cannot get one");
    const WordLayout layout;
    const bool shared = decoding && (state.position == 0 || !state.history.empty());
    return extend(state, tokens.unsqueeze(1), layout,
                  shared ? byHistory(state, tokens.size(0)) : byWholeCaches(state, layout), attention);
}

Tensor LanguageCaptioner::read(const Encoded& encoded, const CaptionBatch& captions,
                               const Pass& /*pass*/) const {
    DecoderState state = start(encoded, captions.inputs.size(0) / encoded.size());
    const WordLayout& layout = captions.layout;
    return extend(state, captions.inputs, layout,
                  captions.inputs.is_cpu() ? byRows(state, layout) : byWholeCaches(state, layout), nullptr);
}

} // namespace crosscap
