#pragma once

#include <ATen/Context.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>

namespace crosscap {

/// LibTorch's oneDNN operators have no C++ declarations, so they are called by name, as TorchInductor does.
inline c10::IValue callOneDnn(const char* name, const char* overload, std::vector<c10::IValue> arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, overload).callBoxed(&arguments);
    return arguments.front();
}

/// For an activation without parameters.
inline c10::IValue noScalars() {
    return c10::List<std::optional<at::Scalar>>();
}

/// Of each row of `first` with each of `second`, without a gradient. Unlike MKL, oneDNN uses the widest
/// vector instructions of every maker's processors. But it generates code for each new shape, which a small
/// product does not repay.
inline at::Tensor rowProducts(const at::Tensor& first, const at::Tensor& second) {
    constexpr std::int64_t largeProduct = 1 << 21;
    if (!first.is_cpu() || !at::hasMKLDNN() || first.numel() * second.size(0) < largeProduct) {
        return first.mm(second.t());
    }
    return callOneDnn("mkldnn::_linear_pointwise", "", {first, second, {}, "none", noScalars(), ""})
        .toTensor();
}

} // namespace crosscap
