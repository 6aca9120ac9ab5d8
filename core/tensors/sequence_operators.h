#pragma once

#include "tensors/compute.h"

#include <vector>

// Tuned operators of the layers that read sentences. Like those of tuned.h, they are for the processor.
namespace crosscap::tuned {

struct LstmState {
    Tensor hidden; ///< in the type of the gates
    Tensor cell;   ///< fp32
};

/// From [rows, 4 width] gates: input, forget, new and output. The forget gate gets a bias of 1.
LstmState lstmCell(const Tensor& gates, const Tensor& cell);

/// Convolutions over padded [sentences, length] words, each followed by the maximum over its windows. A
/// window starts at each word, and may reach past the last. `vectors` is the words' fp32 table, in which row
/// 0 is the padding, and each of `filters` is fp32 [count, taps * width]. The products are taken in `type`.
/// Returns fp32 [sentences, count] for each.
std::vector<Tensor> strongestWindows(const Tensor& sentences, const Tensor& vectors,
                                     const std::vector<Tensor>& filters, torch::ScalarType type);

} // namespace crosscap::tuned
