#include "tensors/sequence_operators.h"

#include "tensors/elements_of.h"
#include "tensors/layers.h"
#include "tensors/loops/sequences.h"
#include "tensors/one_dnn.h"
#include "tensors/row_tasks.h"

#include <torch/csrc/autograd/custom_function.h>

namespace crosscap::tuned {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct LstmCell : torch::autograd::Function<LstmCell> {
    static variable_list forward(AutogradContext* context, const Tensor& gates, const Tensor& cell) {
        const std::int64_t width = cell.size(1);
        const Tensor hidden = gates.new_empty(cell.sizes());
        const Tensor next = torch::empty_like(cell);
        withElementOf(gates, [&]<class Element>(Element) {
            forEachRow(cell.size(0), 4 * width, [&](std::int64_t row) {
                const std::int64_t first = row * width;
                loops::Sequences<Element>::lstmCell(
                    elementsOf<Element>(gates) + 4 * first, elementsOf<float>(cell) + first,
                    elementsOf<Element>(hidden) + first, elementsOf<float>(next) + first, width);
            });
        });
        context->save_for_backward({gates, cell});
        return {hidden, next};
    }

    static variable_list backward(AutogradContext* context, const variable_list& ofOutputs) {
        const variable_list saved = context->get_saved_variables();
        const Tensor& gates = saved.front();
        const Tensor& cell = saved.back();
        const Tensor ofHidden = ofOutputs.front().contiguous();
        const Tensor ofNext = ofOutputs.back().contiguous();
        const std::int64_t width = cell.size(1);
        const Tensor ofGates = torch::empty_like(gates);
        const Tensor ofCell = torch::empty_like(cell);
        withElementOf(gates, [&]<class Element>(Element) {
            forEachRow(cell.size(0), 4 * width, [&](std::int64_t row) {
                const std::int64_t first = row * width;
                loops::Sequences<Element>::lstmCellBackward(
                    elementsOf<Element>(gates) + 4 * first, elementsOf<float>(cell) + first,
                    elementsOf<Element>(ofHidden) + first, elementsOf<float>(ofNext) + first,
                    elementsOf<Element>(ofGates) + 4 * first, elementsOf<float>(ofCell) + first, width);
            });
        });
        return {ofGates, ofCell};
    }
};

/// The different words of a batch. Those that stand latest in a sentence come first, since tap k of a filter
/// never meets a word that stands only before place k.
struct BatchWords {
    Tensor ids;
    Tensor places;                    ///< [sentences, length]: of each word among `ids`
    Tensor lengths;                   ///< [sentences]
    std::vector<std::int64_t> ofTaps; ///< how many of `ids` each tap can meet

    explicit BatchWords(const Tensor& sentences) : lengths((sentences != 0).sum(1)) {
        const auto [different, inverse] = at::_unique(sentences, true, true);
        const Tensor positions =
            torch::arange(sentences.size(1)).expand_as(sentences).masked_fill(sentences == 0, -1);
        const auto [latest, order] = torch::full_like(different, -1)
                                         .scatter_reduce_(0, inverse.flatten(), positions.flatten(), "amax")
                                         .sort(true, 0, true);
        ids = different.take(order);
        places = order.argsort().take(inverse).contiguous();
        const Tensor counts =
            (latest >= torch::arange(latest[0].item<std::int64_t>() + 1).unsqueeze(1)).sum(1);
        ofTaps.assign(counts.data_ptr<std::int64_t>(), counts.data_ptr<std::int64_t>() + counts.numel());
    }
};

std::span<const std::int64_t> wordsOf(const Tensor& places, const Tensor& lengths, std::int64_t sentence) {
    return {elementsOf<std::int64_t>(places) + sentence * places.size(1),
            static_cast<std::size_t>(elementsOf<std::int64_t>(lengths)[sentence])};
}

/// A convolution is linear in its words, and a batch has far fewer different words than places. So each
/// different word meets each tap once, and a window adds up what its words gave. Only the winning windows
/// have a gradient.
struct StrongestWindow : torch::autograd::Function<StrongestWindow> {
    static constexpr std::size_t tapsAhead = 8;
    static constexpr std::size_t floatsPerCacheLine = 16;
    static constexpr std::int64_t tapsPerProduct = 4;
    static constexpr std::int64_t wordsPerRounding = 64; // oneDNN compiles a kernel for each new size

    /// For each few taps, [words, taps * filters].
    static std::vector<Tensor> responsesOf(const Tensor& words, const Tensor& filter, const BatchWords& batch,
                                           torch::ScalarType type) {
        const Tensor rounded = words.to(type);
        const Tensor taps =
            filter.view({filter.size(0), -1, words.size(1)}).slice(1, 0, std::ssize(batch.ofTaps));
        std::vector<Tensor> responses;
        for (const Tensor& few : taps.transpose(0, 1).split(tapsPerProduct)) {
            const std::int64_t met = batch.ofTaps[tapsPerProduct * responses.size()];
            const Tensor weights = rounded.new_empty(few.sizes()).copy_(few).flatten(0, 1);
            responses.push_back(rowProducts(
                rounded.slice(0, 0, (met + wordsPerRounding - 1) / wordsPerRounding * wordsPerRounding),
                weights));
        }
        return responses;
    }

    static Tensor forward(AutogradContext* context, const Tensor& words, const Tensor& filter,
                          const BatchWords* batch, torch::ScalarType type) {
        const std::vector<Tensor> responses = responsesOf(words, filter, *batch, type);
        const std::int64_t filters = filter.size(0);
        const std::int64_t taps = filter.size(1) / words.size(1);
        Tensor best = torch::full({batch->lengths.size(0), filters}, -INFINITY);
        const Tensor winners = torch::zeros(best.sizes(), torch::kInt32);
        withElementOf(responses.front(), [&]<class Element>(Element) {
            std::vector<std::pair<const Element*, std::int64_t>> rowsOfTaps;
            for (std::int64_t tap = 0; tap < std::min(taps, std::ssize(batch->ofTaps)); ++tap) {
                const Tensor& few = responses[tap / tapsPerProduct];
                rowsOfTaps.emplace_back(elementsOf<Element>(few) + tap % tapsPerProduct * filters,
                                        few.size(1));
            }
            forEachRow(best.size(0), filters * taps, [&](std::int64_t sentence) {
                const std::span<const std::int64_t> own = wordsOf(batch->places, batch->lengths, sentence);
                std::vector<const Element*> terms;
                for (std::int32_t start = 0; start < std::ssize(own); ++start) {
                    terms.clear();
                    for (const std::int64_t word :
                         own.subspan(start, std::min(taps, std::ssize(own) - start))) {
                        const auto& [first, stride] = rowsOfTaps[terms.size()];
                        terms.push_back(first + word * stride);
                    }
                    loops::Sequences<Element>::offerWindow(
                        terms, start, elementsOf<float>(best) + sentence * filters,
                        elementsOf<std::int32_t>(winners) + sentence * filters, filters);
                }
            });
        });
        context->save_for_backward({words, filter});
        context->saved_data = {{"winners", winners}, {"places", batch->places}, {"lengths", batch->lengths}};
        return best;
    }

    /// For each tap of each filter, with each word once. `ofBest` and `winners` are [filters, sentences].
    static std::vector<std::vector<loops::WordShare>> sharesOf(const Tensor& ofBest, const Tensor& winners,
                                                               const Tensor& places, const Tensor& lengths,
                                                               std::int64_t taps, std::int64_t words) {
        const std::int64_t sentences = winners.size(1);
        const auto all = mapped(firstIndices(sentences), [&](std::size_t sentence) {
            return wordsOf(places, lengths, static_cast<std::int64_t>(sentence));
        });
        std::vector<std::vector<loops::WordShare>> shares(winners.size(0) * taps);
        at::parallel_for(0, winners.size(0), 1, [&](std::int64_t first, std::int64_t end) {
            std::vector<float> sums(words);
            std::vector<std::int32_t> met;
            for (std::int64_t tap = first * taps; tap < end * taps; ++tap) {
                const float* gradients = elementsOf<float>(ofBest) + tap / taps * sentences;
                const std::int32_t* starts = elementsOf<std::int32_t>(winners) + tap / taps * sentences;
                const std::int64_t offset = tap % taps;
                met.clear();
                for (std::int64_t sentence = 0; sentence < sentences; ++sentence) {
                    if (const std::int64_t place = starts[sentence] + offset;
                        place < std::ssize(all[sentence])) {
                        met.push_back(static_cast<std::int32_t>(all[sentence][place]));
                        sums[met.back()] += gradients[sentence];
                    }
                }
                std::vector<loops::WordShare>& own = shares[tap];
                own.resize(met.size());
                std::size_t kept = 0;
                for (const std::int32_t word : met) {
                    own[kept] = {word, std::exchange(sums[word], 0)};
                    kept += own[kept].gradient != 0 ? 1 : 0;
                }
                own.resize(kept);
            }
        });
        return shares;
    }

    static variable_list backward(AutogradContext* context, const variable_list& ofOutput) {
        const variable_list saved = context->get_saved_variables();
        const Tensor& filter = saved.back();
        const std::int64_t width = saved.front().size(1);
        auto& data = context->saved_data;
        const auto shares =
            sharesOf(ofOutput.front().t().contiguous(), data["winners"].toTensor().t().contiguous(),
                     data["places"].toTensor(), data["lengths"].toTensor(), filter.size(1) / width,
                     saved.front().size(0));
        const Tensor ofFilter = torch::empty_like(filter);
        // By columns, so that no two threads add to one number, and the words stay in the cache.
        std::vector<Tensor> words = saved.front().split(loops::columnsPerTapTask, 1);
        std::ranges::for_each(words, [](Tensor& part) { part = part.contiguous(); });
        const std::vector<Tensor> ofWords =
            mapped(words, [](const Tensor& part) { return torch::zeros_like(part); });
        at::parallel_for(0, std::ssize(words), 1, [&](std::int64_t first, std::int64_t end) {
            for (std::int64_t part = first; part < end; ++part) {
                const std::size_t firstColumn = part * loops::columnsPerTapTask;
                const float* weights = elementsOf<float>(filter) + firstColumn;
                float* ofWeights = elementsOf<float>(ofFilter) + firstColumn;
                const float* vectors = elementsOf<float>(words[part]);
                auto* ofVectors = elementsOf<float>(ofWords[part]);
                const std::size_t columns = words[part].size(1);
                for (std::size_t tap = 0; tap < shares.size(); ++tap) {
                    // The processor does not foresee steps as long as a row.
                    const std::size_t ahead = std::min(tap + tapsAhead, shares.size() - 1) * width;
                    for (std::size_t column = 0; column < columns; column += floatsPerCacheLine) {
                        __builtin_prefetch(weights + ahead + column);
                        __builtin_prefetch(ofWeights + ahead + column, 1);
                    }
                    loops::tapBackward(shares[tap], weights + tap * width, vectors, ofWeights + tap * width,
                                       ofVectors, columns);
                }
            }
        });
        return {torch::cat(ofWords, 1), ofFilter, {}, {}};
    }
};

} // namespace

LstmState lstmCell(const Tensor& gates, const Tensor& cell) {
    const variable_list next = LstmCell::apply(gates.contiguous(), cell.contiguous());
    return {next.front(), next.back()};
}

std::vector<Tensor> strongestWindows(const Tensor& sentences, const Tensor& vectors,
                                     const std::vector<Tensor>& filters, torch::ScalarType type) {
    constexpr std::int64_t rounding = StrongestWindow::wordsPerRounding;
    const BatchWords batch(sentences);
    const Tensor words = vectors.index_select(
        0, torch::constant_pad_nd(batch.ids, {0, (rounding - batch.ids.size(0) % rounding) % rounding}));
    return mapped(filters,
                  [&](const Tensor& filter) { return StrongestWindow::apply(words, filter, &batch, type); });
}

} // namespace crosscap::tuned
