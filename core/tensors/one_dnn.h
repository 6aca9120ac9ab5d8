#pragma once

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

} // namespace crosscap
