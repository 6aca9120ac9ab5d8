// A plain description of a picture, with nothing learned. Each pixel votes for its colour, for the direction
// of its edge, and for the colour, size, place and outline of the blob of even colour that it belongs to.
#include "pretrained/vision/image_model.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <span>

namespace crosscap::pretrained {
namespace {

constexpr int side = 112;
constexpr int blockSide = 4;
constexpr int mapSide = side / blockSide;
constexpr float fullTurn = 2 * std::numbers::pi_v<float>;

constexpr std::size_t hueBins = 12;
constexpr std::size_t colourBins = hueBins + 4; // then greys, from black to white
constexpr std::size_t edgeBins = 12;
constexpr std::size_t measureBins = 6;
constexpr std::size_t harmonics = 5;
constexpr std::size_t blobBins = colourBins + (5 + harmonics) * measureBins;
constexpr std::size_t patchValues = colourBins + edgeBins + blobBins;

/// The distance in RGB, from 0 to 1 a channel, up to which a pixel joins a blob.
constexpr float blobTolerance = 0.2F;
/// Smaller blobs are texture, and those that touch much of the border are background.
constexpr std::size_t smallestBlob = side * side / 200;
constexpr int longestBorder = side / 3;
/// Objects cover a small part of a cell, and should still outweigh its background.
constexpr float blobWeight = 4;
constexpr float edgeWeight = 4;

using Colour = std::array<float, 3>;
using Picture = std::span<const Colour>;
using BlobVotes = std::array<float, blobBins>;

/// Shares `weight` between the two bins nearest to `position`, which runs from 0 to 1.
void voteOnLine(std::span<float> bins, float position, float weight) {
    const float scaled = std::clamp(position, 0.F, 1.F) * static_cast<float>(bins.size() - 1);
    const std::size_t low = std::min(static_cast<std::size_t>(scaled), bins.size() - 2);
    bins[low] += weight * (static_cast<float>(low + 1) - scaled);
    bins[low + 1] += weight * (scaled - static_cast<float>(low));
}

void voteOnCircle(std::span<float> bins, float turns, float weight) {
    const float scaled = (turns - std::floor(turns)) * static_cast<float>(bins.size());
    const auto low = static_cast<std::size_t>(scaled);
    bins[low % bins.size()] += weight * (static_cast<float>(low + 1) - scaled);
    bins[(low + 1) % bins.size()] += weight * (scaled - static_cast<float>(low));
}

void voteForColour(std::span<float> bins, const Colour& colour, float weight) {
    const auto [red, green, blue] = colour;
    const std::complex<float> chroma(red - (green + blue) / 2,
                                     (green - blue) * std::numbers::sqrt3_v<float> / 2);
    const float colourful = std::min(1.F, 2 * std::sqrt(std::norm(chroma)));
    voteOnCircle(bins.first(hueBins), std::arg(chroma) / fullTurn, weight * colourful);
    voteOnLine(bins.subspan(hueBins, colourBins - hueBins), (red + green + blue) / 3,
               weight * (1 - colourful));
}

/// The gradient of whichever channel changes most.
void voteForEdge(std::span<float> bins, Picture picture, int x, int y) {
    const auto at = [&](int column, int row) {
        return picture[std::clamp(row, 0, side - 1) * side + std::clamp(column, 0, side - 1)];
    };
    std::complex<float> strongest;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        const std::complex<float> gradient(at(x + 1, y)[channel] - at(x - 1, y)[channel],
                                           at(x, y + 1)[channel] - at(x, y - 1)[channel]);
        strongest = std::norm(gradient) > std::norm(strongest) ? gradient : strongest;
    }
    voteOnCircle(bins, 2 * std::arg(strongest) / fullTurn, edgeWeight * std::sqrt(std::norm(strongest)));
}

struct Blob {
    std::vector<int> pixels;
    Colour colour{}; ///< their mean
    int borderPixels = 0;
};

Blob growBlob(Picture picture, int seed, std::vector<bool>& taken) {
    Blob blob;
    const auto join = [&](int pixel) {
        taken[pixel] = true;
        blob.pixels.push_back(pixel);
        for (std::size_t channel = 0; channel < 3; ++channel) {
            blob.colour[channel] +=
                (picture[pixel][channel] - blob.colour[channel]) / static_cast<float>(blob.pixels.size());
        }
    };
    const auto isAlike = [&](const Colour& other) {
        return std::hypot(other[0] - blob.colour[0], other[1] - blob.colour[1], other[2] - blob.colour[2]) <
               blobTolerance;
    };
    join(seed);
    for (std::size_t next = 0; next < blob.pixels.size(); ++next) {
        const int x = blob.pixels[next] % side;
        const int y = blob.pixels[next] / side;
        for (const auto& [column, row] : {std::pair{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
            if (column < 0 || column >= side || row < 0 || row >= side) {
                ++blob.borderPixels;
            } else if (const int pixel = row * side + column; !taken[pixel] && isAlike(picture[pixel])) {
                join(pixel);
            }
        }
    }
    return blob;
}

BlobVotes describe(const Blob& blob) {
    const auto pointOf = [](int pixel) {
        const int row = pixel / side;
        return std::complex<float>(static_cast<float>(pixel % side), static_cast<float>(row));
    };
    const auto area = static_cast<float>(blob.pixels.size());
    std::complex<float> centre;
    for (const int pixel : blob.pixels) {
        centre += pointOf(pixel) / area;
    }
    // The n-th angular moment is large for an outline with n corners, and its phase says how that is turned.
    std::array<std::complex<float>, harmonics> moments{};
    float spread = 0;
    float reach = 0;
    for (const int pixel : blob.pixels) {
        const std::complex<float> offset = pointOf(pixel) - centre;
        const std::complex<float> direction = offset / std::max(std::sqrt(std::norm(offset)), 0.5F);
        std::complex<float> term = offset * offset;
        for (std::complex<float>& moment : moments) {
            moment += term;
            term *= direction;
        }
        spread += std::norm(offset);
        reach = std::max(reach, std::norm(offset));
    }

    BlobVotes votes{};
    voteForColour(votes, blob.colour, blobWeight);
    std::span<float> rest = std::span(votes).subspan(colourBins);
    const auto take = [&] { return std::exchange(rest, rest.subspan(measureBins)).first(measureBins); };
    voteOnLine(take(), centre.real() / side, blobWeight);
    voteOnLine(take(), centre.imag() / side, blobWeight);
    voteOnLine(take(), 3 * std::sqrt(reach) / side, blobWeight);
    voteOnLine(take(), 2 * area / (fullTurn * reach), blobWeight); // how much of its circle it fills
    for (const std::complex<float>& moment : moments) {
        voteOnLine(take(), 2 * std::abs(moment) / spread, blobWeight);
    }
    const std::complex<float> fourth = moments[2] / spread; // tells a square from a diamond
    voteOnLine(take(), 0.5F + fourth.real(), blobWeight);
    return votes;
}

/// `map` is [mapSide, mapSide, patchValues], and receives the sums over each block.
void describePicture(Picture picture, std::span<float> map) {
    const auto binsAt = [&](int pixel) {
        return map.subspan((pixel / side / blockSide * mapSide + pixel % side / blockSide) * patchValues,
                           patchValues);
    };
    std::vector<bool> taken(picture.size());
    for (int pixel = 0; pixel < side * side; ++pixel) {
        voteForColour(binsAt(pixel), picture[pixel], 1);
        voteForEdge(binsAt(pixel).subspan(colourBins, edgeBins), picture, pixel % side, pixel / side);
        if (taken[pixel]) {
            continue;
        }
        const Blob blob = growBlob(picture, pixel, taken);
        if (blob.pixels.size() >= smallestBlob && blob.borderPixels <= longestBorder) {
            const BlobVotes votes = describe(blob);
            for (const int member : blob.pixels) {
                const std::span<float> bins = binsAt(member).last(blobBins);
                std::ranges::transform(bins, votes, bins.begin(), std::plus());
            }
        }
    }
}

ImageOutput describePictures(const Tensor& pixels) {
    const Tensor pictures = pixels.permute({0, 2, 3, 1}).contiguous();
    const Tensor maps = at::zeros({pixels.size(0), mapSide, mapSide, patchValues}, at::kFloat);
    for (std::int64_t image = 0; image < pixels.size(0); ++image) {
        describePicture({static_cast<const Colour*>(pictures[image].data_ptr()), std::size_t{side} * side},
                        {maps[image].data_ptr<float>(), patchValues * mapSide * mapSide});
    }
    return {maps.div_(blockSide * blockSide).permute({0, 3, 1, 2})};
}

} // namespace

ImageModel builtinPatches() {
    return {.family = builtinImageEncoder,
            .width = patchValues,
            .mapSide = mapSide,
            .preprocessing = {.side = side, .resizeTo = side},
            .load = [](const Compute&) { return describePictures; }};
}

} // namespace crosscap::pretrained
