#pragma once

#include "models/captioner.h"
#include "support/settings.h"

#include <functional>

namespace crosscap {

/// A linear layer for one loop over words. In training, Linear would convert its weights for every word.
class LoopedLinear {
public:
    LoopedLinear(const Linear& layer, torch::ScalarType type);

    Tensor operator()(const Tensor& input) const;

private:
    const Linear* layer_;
    Tensor weight_; ///< undefined without gradients, where the layer keeps its own conversion
    Tensor bias_;
};

/// One LSTM step from the summed projections `gates`, [rows, 4 width]. Replaces `cell`, which is fp32, and
/// returns the hidden state in the type of `gates`.
Tensor lstmStep(const Tensor& gates, Tensor& cell);

/// Adds each row of [images, width] to that image's rows of [captions, width].
Tensor addPerImage(const Tensor& ofCaptions, const Tensor& ofImages);

/// A captioner whose words enter an LSTM of `Widths::word`. Teacher forcing projects all words onto its gates
/// in one product, which leaves only the recurrence to the loop.
class RecurrentCaptioner : public WordCaptioner {
public:
    Tensor read(const Encoded& encoded, const CaptionBatch& captions, const Pass& pass) const final;

protected:
    /// `dropout` is on the words and on the output.
    RecurrentCaptioner(Initializer& init, const ModelShape& shape, const Widths& widths, double dropout);

    /// Takes one step, given the word's part of the gates, and returns the state that predicts the next word.
    using Recurrence = std::function<Tensor(DecoderState& state, const Tensor& gates, Tensor* attention)>;
    virtual Recurrence recurrence(const Pass& pass) const = 0;

    Tensor advance(DecoderState& state, const Tensor& tokens, const Pass& pass,
                   Tensor* attention) const final;

    /// The part of the gates that comes from a vector in a word's place.
    Tensor inputGates(const Tensor& inputs, const Pass& pass) const;

    LoopedLinear looped(const Linear& layer) const { return {layer, compute().type}; }
    Tensor emptyHidden(std::int64_t rows) const { return emptyCell(rows).to(compute().type); }
    Tensor emptyCell(std::int64_t rows) const;

private:
    Tensor wordGates(const Tensor& tokens, const Pass& pass) const;

    std::int64_t width_;
    double dropout_;
    std::shared_ptr<Linear> input_;
};

/// The `paper` preset of the recurrent captioners, with `own` over it.
inline Settings recurrentPaperPreset(const Settings& own) {
    return overlaid({{"train.rate", 5e-4},
                     {"train.schedule", "steps"},
                     {"train.warmup", 0.0},
                     {"train.warmup_steps", 0},
                     {"train.beta2", 0.999}},
                    own);
}

} // namespace crosscap
