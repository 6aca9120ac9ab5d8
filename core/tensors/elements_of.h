#pragma once

#include "tensors/compute.h"
#include "tensors/loops/elements.h"

// How the tuned operators hand tensors to their loops.
namespace crosscap::tuned {

/// Calls `body` with a value of the loops' type for the elements of `values`.
template <class Body>
void withElementOf(const Tensor& values, const Body& body) {
    if (values.scalar_type() == torch::kBFloat16) {
        body(loops::Bf16{});
    } else {
        body(float{});
    }
}

template <class Element>
Element* elementsOf(const Tensor& contiguous) {
    return contiguous.defined() ? static_cast<Element*>(contiguous.data_ptr()) : nullptr;
}

} // namespace crosscap::tuned
