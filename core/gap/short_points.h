#pragma once

#include "gap/rows.h"
#include "support/magnitudes.h"
#include "tensors/loops/integer_products.h"

namespace crosscap {

/// Points whose coordinates are rounded to 16 bits, each point on its own scale. Their dot products are
/// exact, and twice as fast as those of floats.
class ShortPoints {
public:
    /// Whether the processor has such products, and points this wide repay the rounding.
    static bool suit(std::size_t width);

    explicit ShortPoints(MatrixView points);

    const std::vector<float>& squaredNorms() const { return squaredNorms_; }
    /// Makes `result` [these, others].
    void dotProducts(const ShortPoints& others, Matrix& result) const;

private:
    std::size_t words_;
    std::size_t rowStride_;
    AlignedVector<loops::Word> rows_;
    AlignedVector<loops::Word> panels_;
    std::vector<float> steps_;
    std::vector<float> squaredNorms_;
};

} // namespace crosscap
