#pragma once

#include "tensors/compute.h"

#include <functional>
#include <mutex>

namespace crosscap {

/// Frozen weights in 8 bits, which oneDNN multiplies on the processor. Safe on any thread.
///
/// Each row of the weights and of the input has its own scale, so a result does not depend on its batch. Both
/// are first rotated in blocks, as in QuaRot (Ashkboos et al. 2024). That leaves their product as it is, and
/// spreads out the few huge values of a Transformer's states, beside which the others would round to 0.
class Int8Matrix {
public:
    /// `weight` is [outputs, inputs]. `inputSizes`, if given, is how large each input usually is.
    explicit Int8Matrix(const Tensor& weight, const Tensor& inputSizes = {});

    /// As at::linear, in fp32 and without a gradient. `bias` may be undefined. GELU is in its tanh form.
    Tensor linear(const Tensor& input, const Tensor& bias, bool gelu = false) const;

    /// What takes gradients back. It is made when it is first needed.
    const Int8Matrix& transposed() const;

private:
    std::int64_t inputs_;
    Tensor balance_; ///< of each input, whose weights are divided by it; or undefined
    Tensor packed_;
    Tensor steps_;      ///< of each output's weights
    Tensor zeroPoints_; ///< all 0
    Tensor offsets_;    ///< which take off what the input's unsigned bytes add to each output
    Tensor noBias_;
    mutable std::once_flag turning_;
    mutable std::unique_ptr<const Int8Matrix> transposed_;
};

using LinearMap = std::function<Tensor(const Tensor&)>;

/// `forward(input)`, whose gradient goes through `backward`.
Tensor throughFrozen(const Tensor& input, const LinearMap& forward, const LinearMap& backward);

} // namespace crosscap
