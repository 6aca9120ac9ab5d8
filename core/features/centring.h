#pragma once

#include "support/matrix.h"

namespace crosscap {

/// All pictures of a domain are much alike. What sets one apart is its difference from their mean.
class Centring {
public:
    /// Of vectors of length 1. A row of zeros does not count.
    explicit Centring(const Matrix& pictures);

    std::span<const float> mean() const { return mean_; }
    /// The root of the pictures' mean squared distance from it.
    float radius() const { return radius_; }

    /// Makes `vector` its direction from the mean, of length 1. Zeros stay.
    void turn(std::span<float> vector) const;
    Matrix turned(Matrix pictures) const;

private:
    std::vector<float> mean_;
    float radius_ = 0;
};

/// Scales `vector` to that length, unless it has none.
void setLength(std::span<float> vector, float length);

} // namespace crosscap
