#pragma once

#include "tensors/module.h"

#include <cstdint>
#include <vector>

namespace crosscap {

/// Weights are fp32. Each layer computes in the type of its input, which is how bf16 gets through a model.
class Linear : public Module {
public:
    Linear(Initializer& init, std::int64_t inputs, std::int64_t outputs);

    Tensor operator()(const Tensor& input) const;
    /// Followed by a ReLU.
    Tensor rectified(const Tensor& input) const;

    const Tensor& weight() const { return weight_; } ///< [outputs, inputs]
    const Tensor& bias() const { return bias_; }

private:
    /// The parameters in another type, kept while they are unchanged: decoding would else convert them for
    /// each word.
    struct Prepared {
        Tensor weight;
        Tensor bias;
        std::int64_t version = -1;
    };

    Tensor apply(const Tensor& input, bool rectify) const;

    Tensor weight_;
    Tensor bias_;
    mutable Prepared prepared_;
};

class LayerNorm : public Module {
public:
    LayerNorm(const Initializer& init, std::int64_t width);

    Tensor operator()(const Tensor& input) const;

private:
    Tensor weight_;
    Tensor bias_;
};

class Embedding : public Module {
public:
    Embedding(Initializer& init, std::int64_t count, std::int64_t width, double deviation);

    /// In the type that `init` computes in.
    Tensor operator()(const Tensor& indices) const;

    const Tensor& weight() const { return weight_; }

private:
    Tensor weight_;
    torch::ScalarType type_;
};

class FeedForward : public Module {
public:
    FeedForward(Initializer& init, std::int64_t width, std::int64_t innerWidth);

    Tensor operator()(const Tensor& input) const { return (*narrow_)(widen_->rectified(input)); }

private:
    std::shared_ptr<Linear> widen_;
    std::shared_ptr<Linear> narrow_;
};

/// Multi-head attention, without its projections. `queries` is [batch, q, width]; `keys` and `values` are
/// [batch, k, width]; `mask` is [batch, k], true where a key counts, or undefined if all do.
Tensor attend(const Tensor& queries, const Tensor& keys, const Tensor& values, std::int64_t heads,
              const Tensor& mask, bool causal = false);

/// The weights that attend() uses, averaged over the heads: [batch, q, k] in fp32.
Tensor attentionWeights(const Tensor& queries, const Tensor& keys, std::int64_t heads, const Tensor& mask);

/// The mean of [batch, k, width] over the k that `mask` keeps, in fp32.
Tensor maskedMean(const Tensor& values, const Tensor& mask);

/// Each row scaled to length 1; a row of zeros stays so.
Tensor unitRows(const Tensor& rows);

Tensor indexTensor(const std::vector<std::int64_t>& indices, torch::Device device);

} // namespace crosscap
