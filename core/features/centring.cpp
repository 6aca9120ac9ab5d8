#include "features/centring.h"

#include "features/joint_space.h"

#include <cmath>

namespace crosscap {

Centring::Centring(const Matrix& pictures) : mean_(pictures.columns) {
    float count = 0;
    for (std::size_t row = 0; row < pictures.rows; ++row) {
        count += cosine(pictures.row(row), pictures.row(row)); // 1 or 0
        std::ranges::transform(mean_, pictures.row(row), mean_.begin(), std::plus());
    }
    std::ranges::for_each(mean_, [&](float& sum) { sum /= std::max(count, 1.0F); });
    constexpr float leastSquare = 1e-4F;
    radius_ = std::sqrt(std::max(1 - cosine(mean_, mean_), leastSquare));
}

void Centring::turn(std::span<float> vector) const {
    if (cosine(vector, vector) > 0) {
        std::ranges::transform(vector, mean_, vector.begin(), std::minus());
        setLength(vector, 1);
    }
}

Matrix Centring::turned(Matrix pictures) const {
    for (std::size_t row = 0; row < pictures.rows; ++row) {
        turn(pictures.row(row));
    }
    return pictures;
}

void setLength(std::span<float> vector, float length) {
    if (const float square = cosine(vector, vector); square > 0) {
        std::ranges::for_each(vector,
                              [factor = length / std::sqrt(square)](float& value) { value *= factor; });
    }
}

} // namespace crosscap
