#pragma once

#include "models/captioner.h"

#include <string>

namespace crosscap {

/// Throws InputError unless `heads` divides `width`. `model` is the first part of their keys.
void checkHeads(const std::string& model, std::int64_t width, std::int64_t heads);

/// Frozen features at a model's width. The cells of a grid also get a learned position.
class RegionInput : public Module {
public:
    RegionInput(Initializer& init, const ModelShape& shape, std::int64_t width);

    Tensor operator()(const Tensor& regions) const;

private:
    std::shared_ptr<Linear> projection_;
    std::shared_ptr<LayerNorm> norm_;
    Tensor positions_;
};

/// The sinusoids of "Attention Is All You Need" for `count` positions from `first`: [count, width] in fp32.
Tensor wordPositions(std::int64_t first, std::int64_t count, std::int64_t width, torch::Device device);

class SelfAttention : public Module {
public:
    SelfAttention(Initializer& init, std::int64_t width, std::int64_t heads);

    /// [images, regions, width]
    Tensor overRegions(const Tensor& regions, const Tensor& mask) const;

    /// Packed words, each attending to those up to itself. With a `cache` there is one new word for each
    /// caption; the cache holds the keys and values of the earlier ones, and gets the new.
    Tensor overWords(const Tensor& words, const WordLayout& layout, Tensor* cache) const;

private:
    std::int64_t heads_;
    std::shared_ptr<Linear> input_; ///< query, key and value
    std::shared_ptr<Linear> output_;
};

/// A Transformer layer over the regions of an image, with each norm before its sublayer.
class RegionLayer : public Module {
public:
    struct Sizes {
        std::int64_t width = 0;
        std::int64_t innerWidth = 0;
        std::int64_t heads = 0;
    };
    RegionLayer(Initializer& init, const Sizes& sizes, double dropout);

    Tensor operator()(Tensor regions, const Tensor& mask, const Pass& pass) const;

private:
    double dropout_;
    std::shared_ptr<LayerNorm> attentionNorm_;
    std::shared_ptr<SelfAttention> attention_;
    std::shared_ptr<LayerNorm> feedForwardNorm_;
    std::shared_ptr<FeedForward> feedForward_;
};

/// From words to the regions of their image.
class CrossAttention : public Module {
public:
    CrossAttention(Initializer& init, std::int64_t width, std::int64_t heads);

    /// The keys and values of regions, made once for all of an image's captions and words.
    Tensor prepare(const Tensor& regions) const { return (*keyValue_)(regions); }

    /// `words` are packed. `weights`, if given, becomes [words, regions].
    Tensor operator()(const Tensor& words, const WordLayout& layout, const Tensor& prepared,
                      const Tensor& mask, Tensor* weights) const;

private:
    std::int64_t heads_;
    std::shared_ptr<Linear> query_;
    std::shared_ptr<Linear> keyValue_;
    std::shared_ptr<Linear> output_;
};

/// A captioner whose decoder is a stack of attention layers over embedded words with sinusoidal positions.
/// Its state holds one cache for each of those layers.
class AttentionCaptioner : public WordCaptioner {
public:
    AttentionCaptioner(Initializer& init, const ModelShape& shape, std::int64_t width)
        : WordCaptioner(init, shape, {width, width, width}), width_(width) {}

    Tensor read(const Encoded& encoded, const CaptionBatch& captions, const Pass& pass) const final;

protected:
    Tensor advance(DecoderState& state, const Tensor& tokens, const Pass& pass,
                   Tensor* attention) const final;

    /// Packed words to their states. `ofImages` is start()'s; `caches` is null when whole captions are read.
    virtual Tensor decode(Tensor words, const WordLayout& layout, const std::vector<Tensor>& ofImages,
                          Tensor* caches, const Pass& pass, Tensor* attention) const = 0;

private:
    /// [captions, length] to [captions, length, width]
    Tensor embed(const Tensor& tokens, std::int64_t firstPosition) const;

    std::int64_t width_;
};

} // namespace crosscap
