#include "data/sample.h"

#include "data/pictures/jpeg_writer.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/random.h"

#include <fmt/format.h>
#include <opencv2/core.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace crosscap {
namespace {

constexpr int side = 128;

using Rgb = cv::Vec3d;

struct Colour {
    const char* name;
    std::array<double, 3> value;
};

/// All saturated, whereas every background is near grey.
constexpr std::array<Colour, 5> colours{{{"red", {225, 35, 35}},
                                         {"green", {30, 170, 45}},
                                         {"blue", {35, 85, 230}},
                                         {"yellow", {245, 215, 25}},
                                         {"purple", {160, 40, 205}}}};

enum class Shape { Circle, Square, Triangle };
constexpr std::array shapeNames{"circle", "square", "triangle"};

struct Figure {
    Shape shape = Shape::Circle;
    std::size_t colour = 0;
    cv::Point2d centre;
    double radius = 0;

    std::string words() const {
        return fmt::format("{} {}", colours.at(colour).name, shapeNames.at(static_cast<std::size_t>(shape)));
    }

    /// How many pixels `point` lies inside the outline; negative outside.
    double depthAt(cv::Point2d point) const {
        const cv::Point2d offset = point - centre;
        switch (shape) {
        case Shape::Circle:
            return radius - cv::norm(offset);
        case Shape::Square:
            return 0.9 * radius - std::max(std::abs(offset.x), std::abs(offset.y));
        default: // apex at the top, as wide as it is high
            return std::min(radius - offset.y, (radius + offset.y - 2 * std::abs(offset.x)) / std::sqrt(5.0));
        }
    }
};

enum class Arrangement { Single, SideBySide, Stacked };

/// Of two figures, the first is the left or the upper one.
struct Scene {
    Arrangement layout = Arrangement::Single;
    std::vector<Figure> figures;
};

struct Style {
    const char* name;
    std::array<double, 3> background;
    double (*texture)(int x, int y); ///< brightness added to the background
    double grain = 0;                ///< amplitude of noise on everything
    double outline = 0;              ///< width of a dark rim
    double shadow = 0;               ///< offset of a drop shadow
    double shading = 0;              ///< how much a figure darkens from top to bottom
    double softness = 1;             ///< width of a figure's edge
    /// For each Arrangement. {0} and {1} are the figures.
    std::array<std::array<const char*, 3>, 3> wording;
};

constexpr std::array<Style, 5> styles{{
    {.name = "paper",
     .background = {236, 236, 232},
     .texture = [](int, int y) { return y % 16 == 8 ? -14.0 : 0.0; },
     .outline = 2,
     .wording = {{{"a {0}", "a drawing of a {0}", "a single {0}"},
                  {"a {0} next to a {1}", "a drawing of a {0} next to a {1}", "a {0} to the left of a {1}"},
                  {"a {0} above a {1}", "a drawing of a {0} above a {1}", "a {1} below a {0}"}}}},
    {.name = "chalk",
     .background = {44, 46, 48},
     .texture = [](int x, int y) { return 7 * std::sin(0.05 * x + 0.11 * y); },
     .grain = 12,
     .wording =
         {{{"there is a {0}", "there is one {0}", "there is a {0} by itself"},
           {"there is a {0} beside a {1}", "there is one {0} and one {1}", "there is a {0} next to a {1}"},
           {"there is a {0} over a {1}", "there is a {1} under a {0}", "there is a {0} above a {1}"}}}},
    {.name = "tiles",
     .background = {128, 130, 134},
     .texture = [](int x, int y) { return (x / 16 + y / 16) % 2 == 0 ? 7.0 : -7.0; },
     .shadow = 3,
     .wording = {{{"a large {0}", "a {0} in the middle", "a large {0} sits in the middle"},
                  {"a {0} sits beside a {1}", "a {0} sits to the left of a {1}",
                   "a {1} sits to the right of a {0}"},
                  {"a {0} sits above a {1}", "a {0} sits on top of a {1}", "a {0} sits over a {1}"}}}},
    {.name = "sand",
     .background = {196, 188, 174},
     .texture = [](int x, int y) { return 8 * std::sin(0.3 * y + 2 * std::sin(0.08 * x)); },
     .grain = 6,
     .shading = 0.2,
     .softness = 2,
     .wording = {{{"a picture of a {0}", "this picture shows a {0}", "this is a single {0}"},
                  {"a picture of a {0} and a {1}", "this picture shows a {0} beside a {1}",
                   "this is a {0} next to a {1}"},
                  {"a picture of a {0} over a {1}", "this picture shows a {0} on top of a {1}",
                   "this is a {0} above a {1}"}}}},
    {.name = "linen",
     .background = {172, 172, 170},
     .texture = [](int x, int y) { return 4 * (std::sin(0.8 * x) + std::sin(0.8 * y)); },
     .grain = 4,
     .outline = 1,
     .shading = 0.1,
     .softness = 1.5,
     .wording = {{{"there is a single {0}", "a picture of a large {0}", "this is a {0} in the middle"},
                  {"a {0} beside a {1}", "a picture of a {0} next to a {1}",
                   "there is a {0} to the left of a {1}"},
                  {"a {0} over a {1}", "a picture of a {0} above a {1}", "there is a {0} on top of a {1}"}}}},
}};

Scene randomScene(Random& random) {
    Scene scene{.layout = static_cast<Arrangement>(random.below(3))};
    const bool single = scene.layout == Arrangement::Single;
    const std::vector<std::size_t> palette = random.permutation(colours.size());
    for (std::size_t index = 0; index < (single ? 1U : 2U); ++index) {
        const double slack = single ? 8 : 3;
        const double along = (single ? 0.5 : 0.25 + 0.5 * index) * side + random.uniform(-slack, slack);
        const double across = 0.5 * side + random.uniform(-6, 6);
        scene.figures.push_back({.shape = static_cast<Shape>(random.below(shapeNames.size())),
                                 .colour = palette[index],
                                 .centre = scene.layout == Arrangement::Stacked ? cv::Point2d(across, along)
                                                                                : cv::Point2d(along, across),
                                 .radius = single ? random.uniform(36, 46) : random.uniform(24, 28)});
    }
    return scene;
}

Rgb withFigure(Rgb behind, const Figure& figure, const Style& style, cv::Point2d point) {
    const auto cover = [&](double depth) { return std::clamp(0.5 + depth / style.softness, 0.0, 1.0); };
    if (style.shadow > 0) {
        behind *= 1 - 0.3 * cover(figure.depthAt(point - cv::Point2d(style.shadow, style.shadow)));
    }
    const double depth = figure.depthAt(point);
    double light = 1 - style.shading * (0.5 + (point.y - figure.centre.y) / (2 * figure.radius));
    if (style.outline > 0) {
        light *= 0.5 + 0.5 * cover(depth - style.outline);
    }
    return behind + (Rgb(colours.at(figure.colour).value.data()) * light - behind) * cover(depth);
}

std::string jpegOf(const Scene& scene, const Style& style, Random& random) {
    cv::Mat3b picture(side, side);
    const double exposure = random.uniform(-18, 18);
    const auto shift = static_cast<int>(random.below(side));
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            Rgb pixel =
                Rgb(style.background.data()) + Rgb::all(exposure + style.texture(x + shift, y + shift));
            for (const Figure& figure : scene.figures) {
                pixel = withFigure(pixel, figure, style, cv::Point2d(x, y));
            }
            pixel += Rgb::all(random.uniform(-style.grain, style.grain));
            picture(y, x) = pixel;
        }
    }
    constexpr int quality = 90;
    return encodeJpeg({side, side, {picture.datastart, picture.dataend}}, quality);
}

Json sentencesOf(const Scene& scene, const Style& style) {
    Json sentences = Json::array();
    for (const char* pattern : style.wording.at(static_cast<std::size_t>(scene.layout))) {
        sentences.push_back({{"raw", fmt::format(fmt::runtime(pattern), scene.figures.front().words(),
                                                 scene.figures.back().words())}});
    }
    return sentences;
}

} // namespace

std::vector<std::string> writeSample(const fs::path& folder, const SampleOptions& options, const Job& job) {
    std::vector<std::string> names;
    std::int64_t drawn = 0;
    for (const Style& style : styles) {
        Random random(options.seed, hash64(style.name));
        Json images = Json::array();
        for (int index = 0; index < options.imagesPerDomain; ++index) {
            job.advance("Drawing the synthetic sample", drawn++,
                        std::ssize(styles) * options.imagesPerDomain);
            const Scene scene = randomScene(random);
            const std::string name = fmt::format("{}_{:04}.jpg", style.name, index);
            // Not atomic, which would wait for the disk 2,000 times: nothing lists these files until all
            // exist.
            const fs::path file = folder / style.name / "images" / name;
            std::error_code reportedOnWriting;
            fs::remove(file, reportedOnWriting);
            appendToFile(file, jpegOf(scene, style, random));
            images.push_back({{"filename", name},
                              {"split", index % 10 == 9   ? "test"
                                        : index % 10 == 8 ? "val"
                                                          : "train"},
                              {"sentences", sentencesOf(scene, style)}});
        }
        writeFileAtomically(
            folder / style.name / "dataset.json",
            toJsonText({{"dataset", std::string("synthetic ") + style.name}, {"images", images}}));
        names.emplace_back(style.name);
    }
    return names;
}

} // namespace crosscap
