// The Meshed-Memory Transformer (Cornia et al. 2020). Each norm comes after its sublayer.
#include "models/attention_layers.h"
#include "models/registry.h"

#include <cmath>

namespace crosscap {
namespace {

struct M2Options {
    std::int64_t width = 256;
    std::int64_t innerWidth = 1024;
    std::int64_t heads = 4;
    std::int64_t encoderLayers = 2;
    std::int64_t decoderLayers = 2;
    std::int64_t memory = 16;
    double dropout = 0.1;
    bool residualInGates = false;

    void declare(SettingsBinder& settings) {
        settings.integer("m2.width", width, {4, 8192}, "Width of every layer.").fromPaper(512);
        settings.integer("m2.inner_width", innerWidth, {4, 32768}, "Width inside a feed-forward block.")
            .fromPaper(2048);
        settings.integer("m2.heads", heads, {1, 64}, "Attention heads.").fromPaper(8);
        settings
            .integer("m2.encoder_layers", encoderLayers, {1, 48},
                     "Layers over the regions. Every decoder layer attends to all of them.")
            .fromPaper(3);
        settings.integer("m2.decoder_layers", decoderLayers, {1, 48}, "Layers over the words.").fromPaper(3);
        settings.integer("m2.memory", memory, {1, 4096}, "Memory slots in each encoder layer.").fromPaper(40);
        settings.real("m2.dropout", dropout, {0, 0.9}, "Dropout on the regions and on each sublayer.")
            .fromPaper(0.1)
            .searchedIn({0, 0.4});
        settings
            .flag("m2.residual_in_gates", residualInGates,
                  "Add and normalise before each gate, as the authors' code does, and not after their sum, "
                  "as their paper says.")
            .forPaperPreset(true);
    }

    void check() const { checkHeads("m2", width, heads); }
};

double squareRoot(std::int64_t count) {
    return std::sqrt(static_cast<double>(count));
}

class AddNorm : public Module {
public:
    AddNorm(const Initializer& init, const M2Options& options)
        : dropout_(options.dropout), norm_(add<LayerNorm>("norm", init, options.width)) {}

    Tensor operator()(const Tensor& input, const Tensor& change, const Pass& pass) const {
        return (*norm_)(pass.addDropped(input, change, dropout_));
    }

private:
    double dropout_;
    std::shared_ptr<LayerNorm> norm_;
};

/// Self-attention whose keys and values go on with learned slots, the same for every image.
class MemoryLayer : public Module {
public:
    MemoryLayer(Initializer& init, const M2Options& options)
        : heads_(options.heads), input_(add<Linear>("input", init, options.width, 3 * options.width)),
          keys_(
              register_parameter("memory_keys", init.normal({options.memory, options.width},
                                                            1 / squareRoot(options.width / options.heads)))),
          values_(register_parameter(
              "memory_values", init.normal({options.memory, options.width}, 1 / squareRoot(options.memory)))),
          output_(add<Linear>("output", init, options.width, options.width)),
          afterAttention_(add<AddNorm>("after_attention", init, options)),
          feedForward_(add<FeedForward>("feed_forward", init, options.width, options.innerWidth)),
          afterFeedForward_(add<AddNorm>("after_feed_forward", init, options)) {}

    Tensor operator()(Tensor regions, const Tensor& mask, const Pass& pass) const {
        const auto extended = [](const Tensor& own, const Tensor& memory) {
            return torch::cat({own, memory.to(own.scalar_type()).expand({own.size(0), -1, -1})}, 1);
        };
        const std::vector<Tensor> parts = (*input_)(regions).chunk(3, 2);
        const Tensor found =
            attend(parts[0], extended(parts[1], keys_), extended(parts[2], values_), heads_,
                   mask.defined() ? torch::constant_pad_nd(mask, {0, keys_.size(0)}, 1) : mask);
        regions = (*afterAttention_)(regions, (*output_)(found), pass);
        return (*afterFeedForward_)(regions, (*feedForward_)(regions), pass);
    }

private:
    std::int64_t heads_;
    std::shared_ptr<Linear> input_; ///< query, key and value
    Tensor keys_;
    Tensor values_;
    std::shared_ptr<Linear> output_;
    std::shared_ptr<AddNorm> afterAttention_;
    std::shared_ptr<FeedForward> feedForward_;
    std::shared_ptr<AddNorm> afterFeedForward_;
};

/// One cross-attention serves all encoder layers; each of them has its own gate.
class MeshedLayer : public Module {
public:
    MeshedLayer(Initializer& init, const M2Options& options)
        : residualInGates_(options.residualInGates),
          self_(add<SelfAttention>("self", init, options.width, options.heads)),
          afterSelf_(add<AddNorm>("after_self", init, options)),
          cross_(add<CrossAttention>("cross", init, options.width, options.heads)),
          afterCross_(add<AddNorm>("after_cross", init, options)),
          feedForward_(add<FeedForward>("feed_forward", init, options.width, options.innerWidth)),
          afterFeedForward_(add<AddNorm>("after_feed_forward", init, options)) {
        gates_ = addLayers<Linear>("gate", options.encoderLayers, init, 2 * options.width, options.width);
    }

    Tensor prepare(const Tensor& regions) const { return cross_->prepare(regions); }

    /// `levels` holds prepare() of each encoder layer's output. `attention` becomes the mean over them.
    Tensor operator()(Tensor words, const WordLayout& layout, const Tensor* levels, const Tensor& mask,
                      Tensor* cache, const Pass& pass, Tensor* attention) const {
        words = (*afterSelf_)(words, self_->overWords(words, layout, cache), pass);
        Tensor mesh;
        std::vector<Tensor> weights(gates_.size());
        for (std::size_t level = 0; level < gates_.size(); ++level) {
            Tensor found = (*cross_)(words, layout, levels[level], mask,
                                     attention == nullptr ? nullptr : &weights[level]);
            if (residualInGates_) {
                found = (*afterCross_)(words, found, pass);
            }
            const Tensor gated = (*gates_[level])(torch::cat({words, found}, 1)).sigmoid() * found;
            mesh = mesh.defined() ? mesh + gated : gated;
        }
        if (attention != nullptr) {
            *attention = torch::stack(weights).mean(0);
        }
        mesh = mesh / squareRoot(std::ssize(gates_));
        words = residualInGates_ ? mesh : (*afterCross_)(words, mesh, pass);
        return (*afterFeedForward_)(words, (*feedForward_)(words), pass);
    }

private:
    bool residualInGates_;
    std::shared_ptr<SelfAttention> self_;
    std::shared_ptr<AddNorm> afterSelf_;
    std::shared_ptr<CrossAttention> cross_;
    std::vector<std::shared_ptr<Linear>> gates_;
    std::shared_ptr<AddNorm> afterCross_;
    std::shared_ptr<FeedForward> feedForward_;
    std::shared_ptr<AddNorm> afterFeedForward_;
};

class MeshedMemory : public AttentionCaptioner {
public:
    MeshedMemory(Initializer& init, const ModelShape& shape, const M2Options& options)
        : AttentionCaptioner(init, shape, options.width), options_(options),
          input_(add<RegionInput>("encoder_input", init, shape, options.width)) {
        encoder_ = addLayers<MemoryLayer>("encoder", options.encoderLayers, init, options);
        decoder_ = addLayers<MeshedLayer>("decoder", options.decoderLayers, init, options);
    }

    /// Encoded::extra holds every layer's output.
    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        Encoded encoded{pass.dropout((*input_)(images.regions), options_.dropout), images.mask};
        for (const auto& layer : encoder_) {
            encoded.regions = encoded.extra.emplace_back((*layer)(encoded.regions, images.mask, pass));
        }
        return encoded;
    }

    /// Of the images: each decoder layer's keys and values of each encoder layer, then the mask. Of the
    /// captions: each decoder layer's cache.
    DecoderState start(const Encoded& encoded, std::int64_t /*captionsPerImage*/) const override {
        DecoderState state{.ofCaptions = std::vector<Tensor>(decoder_.size())};
        for (const auto& layer : decoder_) {
            for (const Tensor& level : encoded.extra) {
                state.ofImages.push_back(layer->prepare(level));
            }
        }
        state.ofImages.push_back(encoded.mask);
        return state;
    }

protected:
    Tensor decode(Tensor words, const WordLayout& layout, const std::vector<Tensor>& ofImages, Tensor* caches,
                  const Pass& pass, Tensor* attention) const override {
        for (std::size_t index = 0; index < decoder_.size(); ++index) {
            words = (*decoder_[index])(words, layout, &ofImages[index * encoder_.size()], ofImages.back(),
                                       caches == nullptr ? nullptr : caches + index, pass,
                                       index + 1 == decoder_.size() ? attention : nullptr);
        }
        return words;
    }

private:
    M2Options options_;
    std::shared_ptr<RegionInput> input_;
    std::vector<std::shared_ptr<MemoryLayer>> encoder_;
    std::vector<std::shared_ptr<MeshedLayer>> decoder_;
};

} // namespace

ModelEntry m2Model() {
    // The peak is that of the original Transformer's schedule: 1 / sqrt(width * warm-up steps).
    return modelEntry<MeshedMemory, M2Options>(
        "m2", {.paper = {{"train.rate", 4.4e-4}, {"train.warmup_steps", 10000}, {"train.images", 50}}});
}

} // namespace crosscap
