// The plain Transformer captioner ("Crossing the Gap", section 4.1), with each norm before its sublayer.
#include "models/attention_layers.h"
#include "models/registry.h"

namespace crosscap {
namespace {

struct TransformerOptions {
    std::int64_t width = 256;
    std::int64_t innerWidth = 1024;
    std::int64_t heads = 4;
    std::int64_t encoderLayers = 2;
    std::int64_t decoderLayers = 2;
    double dropout = 0.1;

    void declare(SettingsBinder& settings) {
        settings.integer("transformer.width", width, {4, 8192}, "Width of every layer.").forPaperPreset(512);
        settings
            .integer("transformer.inner_width", innerWidth, {4, 32768}, "Width inside a feed-forward block.")
            .forPaperPreset(2048);
        settings.integer("transformer.heads", heads, {1, 64}, "Attention heads.").forPaperPreset(8);
        settings.integer("transformer.encoder_layers", encoderLayers, {0, 48}, "Layers over the regions.")
            .forPaperPreset(6);
        settings.integer("transformer.decoder_layers", decoderLayers, {1, 48}, "Layers over the words.")
            .forPaperPreset(6);
        settings.real("transformer.dropout", dropout, {0, 0.9}, "Dropout on the inputs and on each sublayer.")
            .searchedIn({0, 0.4});
    }

    void check() const { checkHeads("transformer", width, heads); }
};

struct DecoderLayer : Module {
    DecoderLayer(Initializer& init, const TransformerOptions& options)
        : selfNorm(add<LayerNorm>("self_norm", init, options.width)),
          self(add<SelfAttention>("self", init, options.width, options.heads)),
          crossNorm(add<LayerNorm>("cross_norm", init, options.width)),
          cross(add<CrossAttention>("cross", init, options.width, options.heads)),
          feedForwardNorm(add<LayerNorm>("feed_forward_norm", init, options.width)),
          feedForward(add<FeedForward>("feed_forward", init, options.width, options.innerWidth)) {}

    std::shared_ptr<LayerNorm> selfNorm;
    std::shared_ptr<SelfAttention> self;
    std::shared_ptr<LayerNorm> crossNorm;
    std::shared_ptr<CrossAttention> cross;
    std::shared_ptr<LayerNorm> feedForwardNorm;
    std::shared_ptr<FeedForward> feedForward;
};

class Transformer : public AttentionCaptioner {
public:
    Transformer(Initializer& init, const ModelShape& shape, const TransformerOptions& options)
        : AttentionCaptioner(init, shape, options.width), options_(options),
          input_(add<RegionInput>("encoder_input", init, shape, options.width)),
          encoderNorm_(add<LayerNorm>("encoder_norm", init, options.width)),
          decoderNorm_(add<LayerNorm>("decoder_norm", init, options.width)) {
        encoder_ = addLayers<RegionLayer>(
            "encoder", options.encoderLayers, init,
            RegionLayer::Sizes{options.width, options.innerWidth, options.heads}, options.dropout);
        decoder_ = addLayers<DecoderLayer>("decoder", options.decoderLayers, init, options);
    }

    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        Tensor regions =
            pass.dropout((*input_)(images.regions), options_.dropout); // [images, regions, width]
        for (const auto& layer : encoder_) {
            regions = (*layer)(regions, images.mask, pass);
        }
        return {(*encoderNorm_)(regions), images.mask};
    }

    /// Of the images: each layer's keys and values, then the mask. Of the captions: each layer's cache.
    DecoderState start(const Encoded& encoded, std::int64_t /*captionsPerImage*/) const override {
        DecoderState state{.ofCaptions = std::vector<Tensor>(decoder_.size())};
        for (const auto& layer : decoder_) {
            state.ofImages.push_back(layer->cross->prepare(encoded.regions));
        }
        state.ofImages.push_back(encoded.mask);
        return state;
    }

protected:
    Tensor decode(Tensor words, const WordLayout& layout, const std::vector<Tensor>& ofImages, Tensor* caches,
                  const Pass& pass, Tensor* attention) const override {
        const auto addToWords = [&](const Tensor& values) {
            words = pass.addDropped(words, values, options_.dropout);
        };
        words = pass.dropout(words, options_.dropout); // [words, width]
        for (std::size_t index = 0; index < decoder_.size(); ++index) {
            const DecoderLayer& layer = *decoder_[index];
            Tensor* cache = caches == nullptr ? nullptr : caches + index;
            Tensor* weights = index + 1 == decoder_.size() ? attention : nullptr;
            addToWords(layer.self->overWords((*layer.selfNorm)(words), layout, cache));
            addToWords(
                (*layer.cross)((*layer.crossNorm)(words), layout, ofImages[index], ofImages.back(), weights));
            addToWords((*layer.feedForward)((*layer.feedForwardNorm)(words)));
        }
        return (*decoderNorm_)(words);
    }

private:
    TransformerOptions options_;
    std::shared_ptr<RegionInput> input_;
    std::shared_ptr<LayerNorm> encoderNorm_;
    std::shared_ptr<LayerNorm> decoderNorm_;
    std::vector<std::shared_ptr<RegionLayer>> encoder_;
    std::vector<std::shared_ptr<DecoderLayer>> decoder_;
};

} // namespace

ModelEntry transformerModel() {
    return modelEntry<Transformer, TransformerOptions>("transformer");
}

} // namespace crosscap
