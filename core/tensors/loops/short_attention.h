#pragma once

#include "tensors/loops/attention.h"
#include "tensors/loops/integer_products.h"

namespace crosscap::loops {

/// HeadAttention's forward pass over many keys, none of them masked, with its products in 16-bit integers.
void attendInShorts(const ProductKernel& kernel, const HeadShape& shape,
                    const HeadAttention<float>::Operands& inputs, HeadRows<float> output);

} // namespace crosscap::loops
