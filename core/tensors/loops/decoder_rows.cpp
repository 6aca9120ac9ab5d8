#include "tensors/loops/decoder_rows.h"

#include "support/vectorized.h"

namespace crosscap::loops {
namespace {

[[gnu::always_inline]] inline float inverseRms(const float* input, float epsilon, std::size_t width) {
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (std::size_t index = 0; index < width; ++index) {
        squares += input[index] * input[index];
    }
    return 1 / std::sqrt(squares / static_cast<float>(width) + epsilon);
}

} // namespace

CROSSCAP_VECTORIZED void rmsNorm(const float* input, const float* weight, float epsilon, std::size_t width,
                                 float* output) {
    const float inverse = inverseRms(input, epsilon, width);
#pragma omp simd
    for (std::size_t index = 0; index < width; ++index) {
        output[index] = input[index] * inverse * weight[index];
    }
}

CROSSCAP_VECTORIZED void rmsNormBackward(const float* input, const float* weight, float epsilon,
                                         std::size_t width, const float* ofOutput, float* ofInput) {
    const float inverse = inverseRms(input, epsilon, width);
    float alongInput = 0;
#pragma omp simd reduction(+ : alongInput)
    for (std::size_t index = 0; index < width; ++index) {
        alongInput += ofOutput[index] * weight[index] * input[index];
    }
    const float slope = alongInput * inverse * inverse / static_cast<float>(width);
#pragma omp simd
    for (std::size_t index = 0; index < width; ++index) {
        ofInput[index] = inverse * (ofOutput[index] * weight[index] - input[index] * slope);
    }
}

CROSSCAP_VECTORIZED void gate(const float* input, std::size_t width, float* output) {
#pragma omp simd
    for (std::size_t index = 0; index < width; ++index) {
        output[index] = input[index] * logistic(input[index]) * input[width + index];
    }
}

CROSSCAP_VECTORIZED void gateBackward(const float* input, std::size_t width, const float* ofOutput,
                                      float* ofInput) {
#pragma omp simd
    for (std::size_t index = 0; index < width; ++index) {
        const float opening = logistic(input[index]);
        ofInput[index] =
            ofOutput[index] * input[width + index] * opening * (1 + input[index] * (1 - opening));
        ofInput[width + index] = ofOutput[index] * input[index] * opening;
    }
}

CROSSCAP_VECTORIZED void turnHeads(const float* input, std::size_t heads, std::size_t half,
                                   const float* cosines, const float* sines, float* output) {
    for (std::size_t head = 0; head < heads; ++head, input += 2 * half, output += 2 * half) {
#pragma omp simd
        for (std::size_t index = 0; index < half; ++index) {
            output[index] = input[index] * cosines[index] - input[half + index] * sines[index];
            output[half + index] = input[half + index] * cosines[index] + input[index] * sines[index];
        }
    }
}

} // namespace crosscap::loops
