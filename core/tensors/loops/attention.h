#pragma once

#include "tensors/loops/elements.h"

#include <cstddef>
#include <span>

namespace crosscap::loops {

/// One head's columns in some consecutive rows of a matrix.
template <class Element>
struct HeadRows {
    Element* first = nullptr;
    std::size_t stride = 0;
};

struct HeadShape {
    std::size_t queries = 0;
    std::size_t keys = 0;
    std::size_t width = 0;
    const bool* keyMask = nullptr; ///< true where a key counts; null if all do
    bool causal = false; ///< whether the queries are those of the last keys, and see none after their own
    std::size_t queriesPerKey = 1; ///< under `causal`: so many in a row belong to one key
};

/// Scaled dot-product attention of one head, over the few dozen rows of a caption or an image.
template <class Element>
struct HeadAttention {
    struct Operands {
        HeadRows<Element> queries;
        HeadRows<Element> keys;
        HeadRows<Element> values;
    };

    static void forward(const HeadShape& shape, const Operands& inputs, HeadRows<Element> output);
    static void backward(const HeadShape& shape, const Operands& inputs, HeadRows<Element> ofOutput,
                         const Operands& gradients);
};

extern template struct HeadAttention<float>;
extern template struct HeadAttention<Bf16>;

struct KeyAndValue {
    const float* key = nullptr;
    const float* value = nullptr;
};

/// The same for one query, over rows that lie anywhere. It also gives their `weights`.
void attendOnce(const float* query, std::size_t width, std::span<const KeyAndValue> seen, float* weights,
                float* output);

} // namespace crosscap::loops
