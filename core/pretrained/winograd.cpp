#include "pretrained/winograd.h"

#include <algorithm>
#include <array>
#include <cstring>

// The file is built with -ffp-contract=fast, so that these functions use fused multiply-adds.
#if defined(__x86_64__)
#define CROSSCAP_AVX2 [[gnu::target("avx2,fma")]]
#else
#define CROSSCAP_AVX2
#endif

namespace crosscap::pretrained {
namespace {

constexpr std::size_t lanes = 8;
constexpr std::size_t panel = 2 * lanes; ///< outputs that are summed together
constexpr std::size_t tileSide = 4;
constexpr std::size_t patchSide = tileSide + 2;
constexpr std::size_t points = patchSide * patchSide;
/// Enough to pay for reading the weights, and few enough to stay in the cache.
constexpr std::size_t tilesPerBlock = 30;
/// Smaller maps have so few tiles that reading four times the weights costs more than the products save.
constexpr std::size_t smallestSide = 12;

using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;
using Line = std::array<Lanes, patchSide>;

CROSSCAP_AVX2 inline Lanes load(const float* from) {
    Lanes values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

CROSSCAP_AVX2 inline void store(float* to, Lanes values) {
    std::memcpy(to, &values, sizeof values);
}

/// The paper's G.
std::array<float, patchSide> kernelTransform(float a, float b, float c) {
    return {a / 4, -(a + b + c) / 6, -(a - b + c) / 6, (a + 2 * b + 4 * c) / 24, (a - 2 * b + 4 * c) / 24, c};
}

/// Its B transposed.
CROSSCAP_AVX2 [[gnu::always_inline]] inline Line inputTransform(const Line& d) {
    const Lanes even = d[4] - 4 * d[2];
    const Lanes odd = d[3] - 4 * d[1];
    const Lanes farEven = d[4] - d[2];
    const Lanes farOdd = 2 * (d[3] - d[1]);
    return {4 * d[0] - 5 * d[2] + d[4], even + odd,       even - odd,
            farEven + farOdd,           farEven - farOdd, 4 * d[1] - 5 * d[3] + d[5]};
}

/// Its A transposed.
CROSSCAP_AVX2 [[gnu::always_inline]] inline std::array<Lanes, tileSide> outputTransform(const Line& m) {
    const Lanes even = m[1] + m[2];
    const Lanes odd = m[1] - m[2];
    const Lanes farEven = m[3] + m[4];
    const Lanes farOdd = m[3] - m[4];
    return {m[0] + even + farEven, odd + 2 * farOdd, even + 4 * farEven, odd + 8 * farOdd + m[5]};
}

/// Where a tile lies in its map.
struct Tile {
    std::size_t top = 0;
    std::size_t left = 0;
    std::size_t mapSide = 0;
};

/// Writes each point of the tile's transformed patch `stride` after the one before.
CROSSCAP_AVX2 void transformPatch(const float* map, std::size_t channels, Tile tile, const float* zeros,
                                  float* to, std::size_t stride) {
    std::array<const float*, points> pixels{};
    for (std::size_t point = 0; point < points; ++point) {
        // Above the first row and before the first column these wrap around, and so lie outside too.
        const std::size_t row = tile.top + point / patchSide - 1;
        const std::size_t column = tile.left + point % patchSide - 1;
        pixels[point] = row < tile.mapSide && column < tile.mapSide
                            ? map + (row * tile.mapSide + column) * channels
                            : zeros;
    }
    for (std::size_t channel = 0; channel < channels; channel += lanes) {
        std::array<Line, patchSide> rows;
        for (std::size_t row = 0; row < patchSide; ++row) {
            const float* const* in = &pixels[row * patchSide];
            rows[row] = inputTransform({load(in[0] + channel), load(in[1] + channel), load(in[2] + channel),
                                        load(in[3] + channel), load(in[4] + channel), load(in[5] + channel)});
        }
        for (std::size_t x = 0; x < patchSide; ++x) {
            const Line column =
                inputTransform({rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x], rows[5][x]});
#pragma GCC unroll 6
            for (std::size_t y = 0; y < patchSide; ++y) {
                store(to + (y * patchSide + x) * stride + channel, column[y]);
            }
        }
    }
}

/// The reverse, from the products to the tile's pixels.
CROSSCAP_AVX2 void addTile(const float* from, std::size_t stride, std::span<const float> bias, bool rectify,
                           Tile tile, float* map) {
    const std::size_t channels = bias.size();
    for (std::size_t channel = 0; channel < channels; channel += lanes) {
        std::array<std::array<Lanes, tileSide>, patchSide> rows;
        for (std::size_t row = 0; row < patchSide; ++row) {
            const float* in = from + row * patchSide * stride + channel;
            rows[row] =
                outputTransform({load(in), load(in + stride), load(in + 2 * stride), load(in + 3 * stride),
                                 load(in + 4 * stride), load(in + 5 * stride)});
        }
        for (std::size_t x = 0; x < std::min(tileSide, tile.mapSide - tile.left); ++x) {
            const auto column =
                outputTransform({rows[0][x], rows[1][x], rows[2][x], rows[3][x], rows[4][x], rows[5][x]});
            for (std::size_t y = 0; y < std::min(tileSide, tile.mapSide - tile.top); ++y) {
                float* pixel = map + ((tile.top + y) * tile.mapSide + tile.left + x) * channels + channel;
                const Lanes sum = load(pixel) + column[y] + load(&bias[channel]);
                store(pixel, rectify ? (sum < 0 ? Lanes{} : sum) : sum);
            }
        }
    }
}

/// [Rows, inputs] times one panel of weights, with every sum in a register.
template <std::size_t Rows>
CROSSCAP_AVX2 void multiplyRows(const float* rows, std::size_t inputs, const float* weights, float* to,
                                std::size_t outputs) {
    std::array<Lanes, Rows> low{};
    std::array<Lanes, Rows> high{};
    for (std::size_t input = 0; input < inputs; ++input, weights += panel) {
        __builtin_prefetch(weights + inputs * panel, 0, 2); // the next panel
        const Lanes lowWeights = load(weights);
        const Lanes highWeights = load(weights + lanes);
#pragma GCC unroll 6
        for (std::size_t row = 0; row < Rows; ++row) {
            low[row] += rows[row * inputs + input] * lowWeights;
            high[row] += rows[row * inputs + input] * highWeights;
        }
    }
#pragma GCC unroll 6
    for (std::size_t row = 0; row < Rows; ++row) {
        store(to + row * outputs, low[row]);
        store(to + row * outputs + lanes, high[row]);
    }
}

void multiply(const float* rows, std::size_t count, std::size_t inputs, const float* weights, float* to,
              std::size_t outputs) {
    constexpr std::array byRows{multiplyRows<1>, multiplyRows<2>, multiplyRows<3>,
                                multiplyRows<4>, multiplyRows<5>, multiplyRows<6>};
    const std::size_t groups = (count + byRows.size() - 1) / byRows.size();
    for (std::size_t output = 0; output < outputs; output += panel) {
        for (std::size_t group = 0, first = 0; group < groups; ++group) {
            const std::size_t size = (count - first) / (groups - group); // a short last group would be slow
            byRows[size - 1](rows + first * inputs, inputs, weights + output * inputs,
                             to + first * outputs + output, outputs);
            first += size;
        }
    }
}

} // namespace

bool WinogradConvolution::suits([[maybe_unused]] std::size_t inputs, [[maybe_unused]] std::size_t outputs,
                                [[maybe_unused]] std::size_t side) {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && inputs % lanes == 0 &&
           outputs % panel == 0 && side >= smallestSide;
#else
    return false;
#endif
}

WinogradConvolution::WinogradConvolution(std::span<const float> kernel, std::span<const float> bias)
    : inputs_(kernel.size() / 9 / bias.size()), bias_(bias.begin(), bias.end()),
      weights_((points * bias.size() + panel) * inputs_) { // with a last panel that is only ever prefetched
    const std::size_t pairs = inputs_ * bias.size();
    std::array<std::array<float, panel>, points> transformed{};
    for (std::size_t place = 0; place < pairs; place += panel) {
        for (std::size_t lane = 0; lane < panel; ++lane) {
            const std::size_t output = place / panel / inputs_ * panel + lane;
            const float* g = &kernel[(output * inputs_ + place / panel % inputs_) * 9];
            const std::array rows{kernelTransform(g[0], g[1], g[2]), kernelTransform(g[3], g[4], g[5]),
                                  kernelTransform(g[6], g[7], g[8])};
            for (std::size_t x = 0; x < patchSide; ++x) {
                const auto column = kernelTransform(rows[0][x], rows[1][x], rows[2][x]);
                for (std::size_t y = 0; y < patchSide; ++y) {
                    transformed[y * patchSide + x][lane] = column[y];
                }
            }
        }
        for (std::size_t point = 0; point < points; ++point) {
            std::ranges::copy(transformed[point], &weights_[point * pairs + place]);
        }
    }
}

void WinogradConvolution::addTo(float* output, const float* input, std::size_t side, bool rectify) const {
    const std::size_t outputs = bias_.size();
    const std::size_t across = (side + tileSide - 1) / tileSide;
    const auto tileAt = [&](std::size_t index) {
        return Tile{index / across * tileSide, index % across * tileSide, side};
    };
    // The added cache line keeps the 36 points of a tile from falling into one set of the cache.
    const std::size_t stride = std::min(tilesPerBlock, across * across) * std::max(inputs_, outputs) + panel;
    thread_local std::vector<float> buffer;
    buffer.resize(std::max(buffer.size(), (points + 1) * stride));
    // Each point's products take the place of the patches of the point before, which are done with.
    float* products = buffer.data();
    float* patches = products + stride;
    const std::vector<float> zeros(inputs_);
    for (std::size_t first = 0; first < across * across; first += tilesPerBlock) {
        const std::size_t count = std::min(tilesPerBlock, across * across - first);
        for (std::size_t tile = 0; tile < count; ++tile) {
            transformPatch(input, inputs_, tileAt(first + tile), zeros.data(), patches + tile * inputs_,
                           stride);
        }
        for (std::size_t point = 0; point < points; ++point) {
            multiply(patches + point * stride, count, inputs_, &weights_[point * inputs_ * outputs],
                     products + point * stride, outputs);
        }
        for (std::size_t tile = 0; tile < count; ++tile) {
            addTile(products + tile * outputs, stride, bias_, rectify, tileAt(first + tile), output);
        }
    }
}

} // namespace crosscap::pretrained
