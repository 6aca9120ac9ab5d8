#include "decoding/search.h"

#include <cmath>

namespace crosscap {
namespace {

/// The log probabilities of each caption's likeliest next tokens, and those tokens.
std::pair<Tensor, Tensor> waysOn(const Captioner& model, const Tensor& states, const Tensor& said,
                                 const Tensor& finished, const DecodeOptions& options) {
    // Only open captions need logits, but finding them would make the host wait for a GPU.
    const Tensor rows = finished.is_cpu() ? finished.logical_not().nonzero().flatten()
                                          : torch::arange(states.size(0), said.options());
    Tensor next = model.predict(states.index_select(0, rows)); // [rows, vocabulary]
    forbidWords(model, next, said.index_select(0, rows), options);
    const auto [best, tokens] = likeliestTokens(next, std::min(options.beam, next.size(1)));
    const Tensor gains = best.new_empty({states.size(0), best.size(1)}).index_copy_(0, rows, best);
    const Tensor candidates = tokens.new_empty(gains.sizes()).index_copy_(0, rows, tokens);
    // A finished caption has one way on: padding, at no cost.
    gains.masked_fill_(finished.unsqueeze(1), -INFINITY).select(1, 0).masked_fill_(finished, 0);
    return {gains, candidates.masked_fill_(finished.unsqueeze(1), Vocabulary::pad)};
}

} // namespace

// A finished caption keeps its place in the beam while nothing likelier pushes it out, so a beam of 1 is
// greedy. The best finished one under the length penalty is kept aside, so being pushed out does not lose it.
std::vector<Decoded> beamSearch(const Captioner& model, const Encoded& encoded,
                                const DecodeOptions& options) {
    const torch::NoGradGuard noGrad;
    const std::int64_t images = encoded.size();
    const std::int64_t length = model.mostTokens(options.maxWords) + 1;
    const auto reals = torch::device(model.compute().device);
    const auto integers = reals.dtype(torch::kInt64);
    Tensor searched = torch::arange(images, integers); // the images that are still in the batch

    // Each image starts with one caption; `width` of them, in consecutive rows, after the first word.
    std::int64_t width = 1;
    DecoderState state = model.start(encoded, width);
    Tensor words = torch::zeros({images, length}, integers);
    Tensor chosen = torch::zeros({images, length}, reals);
    Tensor totals = torch::zeros({images, 1}, reals);
    Tensor last = torch::full({images}, Vocabulary::start, integers);
    Tensor finished = torch::zeros({images}, reals.dtype(torch::kBool));
    const Tensor bestWords = words.clone();
    const Tensor bestChosen = chosen.clone();
    const Tensor bestScores = torch::full({images, 1}, -INFINITY, reals);

    for (std::int64_t position = 0; position < length && !allFinished(finished, position); ++position) {
        if (const Tensor rows = dropFinishedImages(model, state, finished, width); rows.defined()) {
            searched = searched.index_select(0, rows.slice(0, 0, {}, width).div(width, "floor"));
            for (Tensor* ofRows : {&words, &chosen, &totals, &last, &finished}) {
                *ofRows = ofRows->index_select(0, rows);
            }
        }
        const Tensor imageRows = torch::arange(searched.size(0), integers).unsqueeze(1);
        const auto [gains, candidates] =
            waysOn(model, model.step(state, last), words.slice(1, 0, position), finished, options);
        const std::int64_t choices = gains.size(1);

        const std::int64_t nextWidth = std::min(options.beam, width * choices);
        const auto [kept, places] =
            (totals + gains).view({searched.size(0), -1}).topk(nextWidth, 1); // [images, width]
        const Tensor picks = (places + imageRows * width * choices).flatten();
        const Tensor parents = picks.div(choices, "floor");
        width = nextWidth;
        totals = kept.view({-1, 1});
        last = candidates.flatten().index_select(0, picks);
        state.select(parents);
        words = words.index_select(0, parents);
        chosen = chosen.index_select(0, parents);
        words.select(1, position).copy_(last);
        chosen.select(1, position).copy_(gains.flatten().index_select(0, picks));
        const Tensor ending = last == Vocabulary::end;
        finished = finished.index_select(0, parents) | ending | totals.flatten().isinf();

        const double penalty = std::pow(static_cast<double>(position + 1), options.lengthPenalty);
        const auto [scores, which] = (kept / penalty).where(ending.view_as(kept), -INFINITY).max(1, true);
        const Tensor better = scores > bestScores.index_select(0, searched);
        const auto keepIfBetter = [&](const Tensor& best, const Tensor& found) {
            best.index_copy_(0, searched, found.where(better, best.index_select(0, searched)));
        };
        const Tensor rows = (which + imageRows * width).flatten();
        keepIfBetter(bestScores, scores);
        keepIfBetter(bestWords, words.index_select(0, rows));
        keepIfBetter(bestChosen, chosen.index_select(0, rows));
    }
    return decodedRows(bestWords, bestChosen);
}

} // namespace crosscap
