// AoANet (Huang et al. 2019, "Attention on Attention for Image Captioning").
#include "models/attention_layers.h"
#include "models/recurrent.h"
#include "models/registry.h"

namespace crosscap {
namespace {

struct AoaOptions {
    std::int64_t width = 256;
    std::int64_t heads = 4;
    std::int64_t layers = 2;
    double refiningDropout = 0.1;
    double gateDropout = 0;
    double dropout = 0.3;

    void declare(SettingsBinder& settings) {
        settings.integer("aoa.width", width, {4, 8192}, "Width of every layer.").fromPaper(1024);
        settings.integer("aoa.heads", heads, {1, 64}, "Attention heads.").fromPaper(8);
        settings.integer("aoa.encoder_layers", layers, {1, 48}, "Layers that refine the regions.")
            .fromPaper(6);
        settings.real("aoa.encoder_dropout", refiningDropout, {0, 0.9},
                      "Dropout on the regions and on each refining layer.");
        settings
            .real("aoa.gate_dropout", gateDropout, {0, 0.9}, "Dropout on what a refining layer's gate reads.")
            .forPaperPreset(0.3);
        settings.real("aoa.dropout", dropout, {0, 0.9}, "Dropout on the words, the context and the output.")
            .forPaperPreset(0.5)
            .searchedIn({0.1, 0.6});
    }

    void check() const { checkHeads("aoa", width, heads); }
};

/// Attention on attention: the query and what it found give an information vector and a gate on it, which are
/// the two halves of `layer`'s output.
template <class Layer>
Tensor gated(const Layer& layer, const Tensor& query, const Tensor& found) {
    return torch::glu(layer(torch::cat({query, found}, -1)), -1);
}

/// Self-attention with that gate in place of its output layer, and no feed-forward block. The norm comes
/// first, as in the authors' code.
class RefiningLayer : public Module {
public:
    RefiningLayer(Initializer& init, const AoaOptions& options)
        : options_(options), norm_(add<LayerNorm>("norm", init, options.width)),
          input_(add<Linear>("input", init, options.width, 3 * options.width)),
          gate_(add<Linear>("gate", init, 2 * options.width, 2 * options.width)) {}

    Tensor operator()(const Tensor& regions, const Tensor& mask, const Pass& pass) const {
        const Tensor normed = (*norm_)(regions);
        const std::vector<Tensor> parts = (*input_)(normed).chunk(3, 2);
        const Tensor found = attend(parts[0], parts[1], parts[2], options_.heads, mask);
        const auto gate = [&](const Tensor& both) {
            return (*gate_)(pass.dropout(both, options_.gateDropout));
        };
        return pass.addDropped(regions, gated(gate, normed, found), options_.refiningDropout);
    }

private:
    AoaOptions options_;
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> input_; ///< query, key and value
    std::shared_ptr<Linear> gate_;
};

class AoaNet : public RecurrentCaptioner {
public:
    AoaNet(Initializer& init, const ModelShape& shape, const AoaOptions& options)
        : RecurrentCaptioner(init, shape, {options.width, options.width, options.width}, options.dropout),
          options_(options), input_(add<RegionInput>("encoder_input", init, shape, options.width)),
          encoderNorm_(add<LayerNorm>("encoder_norm", init, options.width)),
          recurrent_(add<Linear>("recurrent_gates", init, 2 * options.width, 4 * options.width)),
          queryNorm_(add<LayerNorm>("query_norm", init, options.width)),
          query_(add<Linear>("query", init, options.width, options.width)),
          keyValue_(add<Linear>("key_value", init, options.width, 2 * options.width)),
          gate_(add<Linear>("gate", init, 2 * options.width, 2 * options.width)) {
        encoder_ = addLayers<RefiningLayer>("encoder", options.layers, init, options);
    }

    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        Tensor regions = pass.dropout((*input_)(images.regions), options_.refiningDropout);
        for (const auto& layer : encoder_) {
            regions = (*layer)(regions, images.mask, pass);
        }
        return {(*encoderNorm_)(regions), images.mask};
    }

    DecoderState start(const Encoded& encoded, std::int64_t captionsPerImage) const override {
        const std::vector<Tensor> parts = (*keyValue_)(encoded.regions).chunk(2, 2);
        const Tensor mean = maskedMean(encoded.regions, encoded.mask).to(compute().type);
        const Tensor hidden = emptyHidden(encoded.size() * captionsPerImage);
        return {.ofImages = {parts[0], parts[1], encoded.mask, mean},
                .ofCaptions = {hidden, emptyCell(hidden.size(0)), hidden}};
    }

protected:
    Recurrence recurrence(const Pass& pass) const override {
        return [this, pass, recurrent = looped(*recurrent_), query = looped(*query_),
                gate = looped(*gate_)](DecoderState& state, const Tensor& gates, Tensor* attention) {
            const std::vector<Tensor>& image = state.ofImages;
            std::vector<Tensor>& own = state.ofCaptions;
            // Beside the word, the LSTM reads the mean region plus the last context.
            const Tensor visual = addPerImage(pass.dropout(own[Context], options_.dropout), image[Mean]);
            own[Hidden] = lstmStep(gates + recurrent(torch::cat({visual, own[Hidden]}, 1)), own[Cell]);

            const Tensor queries = query((*queryNorm_)(own[Hidden])).unflatten(0, {image[Keys].size(0), -1});
            if (attention != nullptr) {
                *attention =
                    attentionWeights(queries, image[Keys], options_.heads, image[Mask]).flatten(0, 1);
            }
            const Tensor found = attend(queries, image[Keys], image[Values], options_.heads, image[Mask]);
            return own[Context] = gated(gate, own[Hidden], found.flatten(0, 1));
        };
    }

private:
    enum OfImages { Keys, Values, Mask, Mean };
    enum OfCaptions { Hidden, Cell, Context };

    AoaOptions options_;
    std::shared_ptr<RegionInput> input_;
    std::shared_ptr<LayerNorm> encoderNorm_;
    std::vector<std::shared_ptr<RefiningLayer>> encoder_;
    std::shared_ptr<Linear> recurrent_;
    std::shared_ptr<LayerNorm> queryNorm_;
    std::shared_ptr<Linear> query_;
    std::shared_ptr<Linear> keyValue_;
    std::shared_ptr<Linear> gate_;
};

} // namespace

ModelEntry aoaModel() {
    const Settings paper = recurrentPaperPreset({{"train.rate", 2e-4},
                                                 {"train.images", 10},
                                                 {"train.captions_per_image", 5},
                                                 {"train.label_smoothing", 0.2},
                                                 {"train.scheduled_sampling", 0.15}});
    return modelEntry<AoaNet, AoaOptions>("aoa", {.small = {{"train.rate", 2e-3}}, .paper = paper});
}

} // namespace crosscap
