#pragma once

#include "tensors/compute.h"
#include "tensors/loops/integer_products.h"

#include <functional>

namespace crosscap {

struct Int8Options {
    Tensor inputSizes; ///< how large each input usually is, if that is known
    Tensor centre;     ///< taken off each row of the weights, if it is defined
    const loops::ProductKernel* kernel = &loops::productKernels().at(0);
};

/// Frozen weights in 8 bits, for the processor. Safe on any thread.
///
/// Each row of the weights and of the input has its own scale, so a result does not depend on its batch. Both
/// are first rotated in blocks, as in QuaRot (Ashkboos et al. 2024). That leaves their product as it is, and
/// spreads out the few huge values of a Transformer's states, beside which the others would round to 0.
class Int8Matrix {
public:
    /// `weight` is [outputs, inputs], of any floating type.
    explicit Int8Matrix(const Tensor& weight, const Int8Options& options = {});

    /// As at::linear, in fp32 and without a gradient. Then comes GELU in its tanh form, if asked for, and
    /// `residual` is added last. That and `bias` may be undefined.
    Tensor linear(const Tensor& input, const Tensor& bias, bool gelu = false,
                  const Tensor& residual = {}) const;

private:
    struct RoundedRows {
        Tensor bytes; ///< [rows, padded inputs]
        Tensor steps;
    };

    std::int64_t paddedInputs() const;
    RoundedRows rounded(const Tensor& rows) const;
    /// Calls `take(row, firstOutput, sums)` for parts that cover the product, on several threads.
    template <class Taker>
    void multiply(const Tensor& bytes, const Taker& take) const;

    const loops::ProductKernel* kernel_;
    std::int64_t inputs_;
    Tensor balance_; ///< of each input, whose weights are divided by it; or undefined
    Tensor panels_;  ///< [panels, words of one], or in oneDNN's own layout
    Tensor steps_;   ///< of each output's weights
    Tensor zeros_;
    Tensor offsets_; ///< for oneDNN: they take off what the input's unsigned bytes add to each output
};

/// At most a thousand, evenly spaced, in fp32.
Tensor sampledRows(const Tensor& matrix);

using LinearMap = std::function<Tensor(const Tensor&)>;

/// `map` of some of the [rows, values] at a time, so that the wider results inside it stay in the processor's
/// cache.
Tensor inCachedParts(const Tensor& rows, const std::function<Tensor(const Tensor&)>& map);

/// `forward(input)`, whose gradient goes through `backward`.
Tensor throughFrozen(const Tensor& input, const LinearMap& forward, const LinearMap& backward);

} // namespace crosscap
